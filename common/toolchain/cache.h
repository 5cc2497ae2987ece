/** @file
 *  The build cache: one folder of files that are named after what went into them. Files arrive by
 *  renaming and never change, so any number of processes can share it. */
#ifndef PITFALLS_TOOLCHAIN_CACHE_H
#define PITFALLS_TOOLCHAIN_CACHE_H

#include "course/installation.h"
#include "os/digest.h"

/** The path of an entry, in the shared cache or our own; NULL if there is none. */
char *cache_find(const installation *home, digest_text key, const char *suffix);
/** The path at which to put a new entry. Past 512 MB of its kind, the least used make room. */
char *cache_reserve(const installation *home, digest_text key, const char *suffix, failure *why);
/** Whether a file's name is one that the cache gives. */
bool cache_is_entry(const char *name);

#endif
