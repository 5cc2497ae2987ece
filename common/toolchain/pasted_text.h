/** @file
 *  The characters that web pages and word processors put into code, and compilers choke on. */
#pragma once

#include <stddef.h>

/** New compiler-style errors that name each line of `text` with such a character, and its cure;
 *  NULL if there is none outside comments and literals. `path` labels them. */
char *pasted_text_errors(const char *path, const char *text, size_t size);
