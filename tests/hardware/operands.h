/** @file
 *  Seeded operands: the edges of each type, every pair of them, and random values. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    CASE_COUNT = 3072, /**< Sets of operands for each form. */
    ROLE_COUNT = 4     /**< The most sources that a form has, and the most results. */
};

/** One register's value in every case. */
typedef uint64_t column[CASE_COUNT];

/** What values an operand takes. */
typedef struct kind {
    const char *name;       /**< A PTX type, or a use such as "count". */
    unsigned register_bits; /**< 1 for a predicate. */
    unsigned element_bits;  /**< Less than `register_bits` if packed. */
    unsigned fraction_bits; /**< 0 for an integer. */
    /** If set, makes an operand out of an ordinary value of the type and a random number. */
    uint64_t (*restrict_range)(uint64_t value, uint64_t random);
} kind;

/** The kind whose name is the first `length` bytes of `name`, or NULL. */
const kind *kind_named(const char *name, size_t length);

/** Fills the column of each source whose kind is not NULL. Equal kinds give equal operands. */
void make_operands(const kind *const kinds[ROLE_COUNT], column sources[ROLE_COUNT]);

/** Scrambles 64 bits one to one. */
uint64_t scramble(uint64_t bits);

/** A mask of the low `count` bits, up to 64. */
static inline uint64_t low_bits(unsigned count)
{
    return count < 64 ? (1ULL << count) - 1 : UINT64_MAX;
}
