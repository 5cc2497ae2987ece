/** @file
 *  The build cache: one folder of files named KEY-SUM.KIND. The key stands for what went into an
 *  entry, and the sum for its bytes, so a damaged entry is known by its name and is never used.
 *  Files arrive by renaming and never change, so any number of processes can share the folder. */
#pragma once

#include "course/installation.h"

/** The type of keys and sums: they must notice a change, but need not stop a forger. */
#define CACHE_CHECKSUM G_CHECKSUM_MD5

/** The sum of a regular file's bytes; NULL if it cannot be read. */
char *cache_sum_of(const char *path);
/** The paths of a key's sound entries of one `kind`, such as ".o": first those of the shared cache,
 *  then our own. Damaged ones are passed over in the first, and removed from the second. */
GStrv cache_find(const installation *home, const char *key, const char *kind);
/** A path in the cache for a file in the making, for cache_keep(). */
char *cache_draft(const installation *home, failure *why);
/** Makes a draft an entry, and gives its path. Past 512 MB of its kind, the least used make way. */
char *cache_keep(const char *draft, const char *key, const char *kind, failure *why);
/** Writes a draft and keeps it. */
char *cache_put(const installation *home, const char *key, const char *kind, const void *bytes,
                size_t size, failure *why);
/** Counts the entries of our own cache, and removes the damaged ones. False, with the cause, if a
 *  build could not add to it. */
bool cache_check(const installation *home, size_t *sound, size_t *damaged, failure *why);
