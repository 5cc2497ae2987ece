/** @file
 *  A growing list of strings that doubles as an argument vector, and small helpers for text. */
#ifndef PITFALLS_OS_STRING_LIST_H
#define PITFALLS_OS_STRING_LIST_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

/** Owns its strings. Start it zeroed. */
typedef struct string_list {
    char **items; /**< Ends with NULL, unless the list has never been added to. */
    size_t count; /**< Entries before that NULL. */
} string_list;

/** Appends a copy of each string. */
#define STRINGS_ADD(list, ...) strings_add_each((list), (const char *const[]){__VA_ARGS__, NULL})

/** Appends copies of the strings of a vector that ends with NULL. The vector may be NULL. */
void strings_add_each(string_list *list, const char *const *items);
/** Appends one printf-style string. */
void strings_format(string_list *list, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/** Appends copies of another list's strings. */
void strings_extend(string_list *list, const string_list *more);
/** Appends the strings of a JSON array, which may be NULL. */
void strings_from_json(string_list *list, const json_t *array);
/** Appends the non-empty pieces of `text` between any of the `separators`. */
void strings_split(string_list *list, const char *text, const char *separators);
/** Whether the list holds `text`. */
bool strings_contain(const string_list *list, const char *text);
/** A new string of all the items, with `separator` between them. */
char *strings_join(const string_list *list, const char *separator);
/** Frees the strings and empties the list. */
void strings_clear(string_list *list);

/** A new copy of `text`. */
char *text_copy(const char *text);
/** A new copy of `text` with every `old`, which is not empty, replaced. */
char *text_replace(const char *text, const char *old, const char *replacement);
/** The string under `key`; NULL if there is none. */
const char *json_text(const json_t *object, const char *key);
/** "s", or "" for a count of 1. */
const char *plural(size_t count);
/** Whether `text` starts with `prefix`. */
bool starts_with(const char *text, const char *prefix);
/** Whether `text` ends with `suffix`. */
bool ends_with(const char *text, const char *suffix);

#endif
