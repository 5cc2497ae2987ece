/** @file
 *  Text made fit for a reader: printable, wrapped, and with grouped digits. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/** A number in writing, returned by value so that it can stand in a printf argument list. */
typedef struct prose_number {
    char text[28]; /**< "1,020". */
} prose_number;

/** A count with its thousands set apart. */
prose_number prose_count(uint64_t count);

/** A copy that is valid UTF-8 and safe on a terminal, for the caller to free. A tab becomes a
 *  space, and any other control character but the newline, or stray byte, becomes U+FFFD. */
char *prose_printable(const char *text) __attribute__((returns_nonnull));

/** Writes `text` in lines of at most `width` columns that each start with `indent`. A newline in
 *  the text is kept, and a word longer than a line stays whole. */
void prose_wrap(FILE *out, const char *text, const char *indent, size_t width);
