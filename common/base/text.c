#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

static void *required(void *memory)
{
    if (!memory) {
        fputs("pitfalls: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return required(calloc(count ? count : 1, size));
}

void *grow(void *items, size_t count, size_t size)
{
    // The capacity is the next power of two, so it need not be stored.
    if (items && (count & (count - 1)))
        return items;
    return required(reallocarray(items, count ? 2 * count : 1, size));
}

char *text_vformat(const char *format, va_list arguments)
{
    char *text = NULL;
    return required(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

FILE *text_stream(char **text, size_t *size)
{
    return required(open_memstream(text, size));
}
