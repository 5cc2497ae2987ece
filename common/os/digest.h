/** @file
 *  Fingerprints that notice a change of content. They are no defence against a forger: compare the
 *  bytes where that matters. */
#pragma once

#include <glib.h>

typedef struct digest_text {
    char hex[33];
} digest_text;

/** 128-bit FNV-1a. Progress files and ledgers store it, so it never changes. */
digest_text digest_of(const void *bytes, size_t size);
/** Empty if the file cannot be read. */
digest_text digest_of_file(const char *path);

/** Adds a string and its end, so that neighbours cannot run together. NULL counts as "". */
void checksum_add_text(GChecksum *sum, const char *text);
/** Adds a file's size and time of change, which is enough for a compiler or a library. */
void checksum_add_stamp(GChecksum *sum, const char *path);
