/** @file
 *  Rows of 32 words, one word for each lane, and which of them were never written. A frame's
 *  registers are a bank, and so is a warp's local memory. */
#pragma once

#include "sim/alu/lanes.h"
#include "sim/memory/region.h"

/** A wide register takes two rows, and is described by the first. */
typedef struct bank {
    uint32_t (*words)[WARP_SIZE];
    lane_mask *unset;                  /**< For each row, the lanes with a never-written bit. */
    lane_mask *traced;                 /**< Those of them that `details` describes. */
    unset_value (*details)[WARP_SIZE]; /**< Made when first needed. */
    uint32_t rows;
} bank;

/** Up to 8 bytes of one lane, with what is unknown about them. */
typedef struct lane_value {
    uint64_t bits;
    unset_value unset;
} lane_value;

/** Grows the bank to at least `rows`, keeping its contents. New rows are zero, and set. */
void bank_reserve(bank *self, uint32_t rows);
void bank_release(bank *self);
/** What is unknown about one lane's value; an origin of 0 means that it was never touched. */
unset_value bank_unset(const bank *self, uint32_t row, unsigned lane);
void bank_mark(bank *self, uint32_t row, unsigned lane, unset_value unset);
/** Copies some lanes of a row, with what is unknown about them. */
void bank_copy(bank *to, uint32_t to_row, const bank *from, uint32_t from_row, lane_mask lanes,
               bool is_wide);
/** One lane's bytes of the stack: at most 8, aligned to their size. */
lane_value stack_read(const bank *stack, uint32_t offset, unsigned size, unsigned lane);
void stack_write(bank *stack, uint32_t offset, unsigned size, unsigned lane, lane_value value);

/** Makes some lanes of a range of rows never-written. */
static inline void bank_forget(bank *self, uint32_t first, uint32_t end, lane_mask lanes)
{
    for (uint32_t row = first; row < end; row++) {
        self->unset[row] |= lanes;
        self->traced[row] &= ~lanes;
    }
}

/** A row as 64-bit values. */
static inline uint64_t *bank_wide(const bank *self, uint32_t row)
{
    return (uint64_t *)self->words[row];
}

static inline uint64_t bank_get(const bank *self, uint32_t row, unsigned lane, bool is_wide)
{
    return is_wide ? bank_wide(self, row)[lane] : self->words[row][lane];
}

/** Sets one lane's value, but not what is known of it. */
static inline void bank_put(bank *self, uint32_t row, unsigned lane, bool is_wide, uint64_t value)
{
    if (is_wide)
        bank_wide(self, row)[lane] = value;
    else
        self->words[row][lane] = (uint32_t)value;
}

/** Copies the values of some lanes, and leaves the others. */
INLINED void lanes_blend(void *to, const void *from, lane_mask lanes, bool is_wide)
{
    if (is_wide) {
        FOR_LANES (lane) {
            uint64_t *kept = (uint64_t *)to + lane;
            *kept ^= (*kept ^ ((const uint64_t *)from)[lane]) &
                     -(uint64_t)((lanes & lane_bits[lane]) != 0);
        }
    } else {
        FOR_LANES (lane) {
            uint32_t *kept = (uint32_t *)to + lane;
            *kept ^= (*kept ^ ((const uint32_t *)from)[lane]) &
                     -(uint32_t)((lanes & lane_bits[lane]) != 0);
        }
    }
}

/** The lanes in which a predicate is true. */
INLINED lane_mask lanes_where(const uint32_t *predicate)
{
    lane_mask found = 0;
    FOR_LANES (lane)
        found |= predicate[lane] & lane_bits[lane];
    return found;
}

/** Reads 1, 2, 4 or 8 bytes. Rows of a region's `set_bits` are not aligned. */
INLINED uint64_t read_bytes(const uint8_t *from, unsigned size)
{
    typedef uint64_t any_long __attribute__((aligned(1)));
    return size == 4   ? *(const uint32_t *)from
           : size == 8 ? *(const any_long *)from
           : size == 2 ? *(const uint16_t *)from
                       : *from;
}

INLINED void write_bytes(uint8_t *to, unsigned size, uint64_t value)
{
    if (size == 4)
        *(uint32_t *)to = (uint32_t)value;
    else if (size == 8)
        *(uint64_t *)to = value;
    else if (size == 2)
        *(uint16_t *)to = (uint16_t)value;
    else
        *to = (uint8_t)value;
}
