/** @file
 *  Allocation that cannot fail, and formatted strings. */
#pragma once

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define UNUSED __attribute__((unused))
/** Marks a local pointer that is freed when its block ends: `g_autofree`, below GLib's layers. */
#define AUTO_FREE __attribute__((cleanup(free_variable)))
static inline void free_variable(void *variable)
{
    free(*(void **)variable);
}

/** Says that the host's memory is exhausted, and ends the process with status 3: no verdict. */
_Noreturn void out_of_memory(void);
/** Zeroed memory for `count` items. Like all below, it calls out_of_memory() if there is none. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
/** Makes room for item number `count` in an array that is only ever grown by this function. */
void *grow(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
/** Appends `item` to an array grown by grow(), and counts it. */
#define APPEND(items, count, ...) \
    ((items) = grow(items, count, sizeof(__typeof__(*(items)))), (items)[(count)++] = (__VA_ARGS__))

/** A new string, as printf would write it. */
char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
/** A new copy; NULL for NULL. */
char *text_copy(const char *text);
char *text_vformat(const char *format, va_list arguments) __attribute__((returns_nonnull));
/** Within a printf-style function, text_format() of its own arguments. */
#define TEXT_OF_ARGUMENTS(format)                          \
    __extension__({                                        \
        va_list arguments;                                 \
        va_start(arguments, format);                       \
        char *formatted = text_vformat(format, arguments); \
        va_end(arguments);                                 \
        formatted;                                         \
    })
/** A stream whose text is in `*text`, for the caller to free, once it has been closed. */
FILE *text_stream(char **text, size_t *size) __attribute__((returns_nonnull));
