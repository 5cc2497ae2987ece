/** @file
 *  Fingerprints that notice a change of content. They are no defence against a forger: compare the
 *  bytes where that matters. */
#ifndef PITFALLS_OS_DIGEST_H
#define PITFALLS_OS_DIGEST_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

/** A fingerprint in the making. Start it zeroed. */
typedef struct digest {
    __extension__ unsigned __int128 state; /**< The hash, less its starting value. */
} digest;

/** A finished fingerprint. */
typedef struct digest_text {
    char hex[33]; /**< 32 hexadecimal digits. */
} digest_text;

/** Adds bytes. */
void digest_add(digest *self, const void *bytes, size_t size);
/** Adds a string and its end. */
void digest_add_text(digest *self, const char *text);
/** Adds a file's contents; false if it cannot be read. */
bool digest_add_file(digest *self, const char *path);
/** Adds a file's size and time of change, which is enough for a compiler or a library. */
void digest_add_stamp(digest *self, const char *path);
/** The fingerprint so far. */
digest_text digest_finish(const digest *self);

/** 128-bit FNV-1a. Progress files and ledgers store it, so it never changes. */
digest_text digest_of(const void *bytes, size_t size);
/** Empty if the file cannot be read. */
digest_text digest_of_file(const char *path);

/** Adds a string and its end, so that neighbours cannot run together. NULL counts as "". */
void checksum_add_text(GChecksum *sum, const char *text);
/** Adds a file's size and time of change, which is enough for a compiler or a library. */
void checksum_add_stamp(GChecksum *sum, const char *path);

#endif
