/** @file
 *  A hash table from strings of bytes to records, which never move. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

/** A table; set `record_size` and zero the rest. */
typedef struct hash_table {
    size_t record_size;
    struct table_entry **slots; /**< Open addressing. */
    size_t capacity;            /**< Entries in `slots`: 0 or a power of two. */
    size_t count;
    arena arena; /**< Owns the keys and records. */
} hash_table;

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

/** The key's record, which is made, zeroed, on first use. */
void *table_record(hash_table *self, const void *key, size_t length)
    __attribute__((returns_nonnull));
/** The key's record, or NULL if it has none. */
void *table_find(const hash_table *self, const void *key, size_t length);
void table_clear(hash_table *self);
