/** @file
 *  Memory that is all freed at once. */
#pragma once

#include <stddef.h>

/** An arena; zeroed, it is empty. */
typedef struct arena {
    void **blocks;
    size_t block_count;
    char *next; /**< The unused part of the newest chunk. */
    size_t left;
} arena;

/** Zeroed memory, aligned to 8 bytes. */
void *arena_allocate(arena *self, size_t size) __attribute__((returns_nonnull));
/** A copy of `size` bytes with a zero byte after them, so that text becomes a string. */
void *arena_copy(arena *self, const void *bytes, size_t size) __attribute__((returns_nonnull));
/** Takes over a block from `malloc`, or NULL, and returns it. */
void *arena_adopt(arena *self, void *block);
void arena_clear(arena *self);
