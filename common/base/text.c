#include "base/text.h"

#include "base/status.h"

#include <string.h>

void out_of_memory(void)
{
    fputs("pitfalls: out of memory: the machine, or a limit such as `ulimit -v`, allows no more\n",
          stderr);
    // Exit handlers would need memory, and would take the run for one that had finished.
    _Exit(STATUS_UNJUDGED);
}

static void *required(void *memory)
{
    if (!memory)
        out_of_memory();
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
    return TEXT_OF_ARGUMENTS(format);
}

char *text_copy(const char *text)
{
    return text ? required(strdup(text)) : NULL;
}

FILE *text_stream(char **text, size_t *size)
{
    return required(open_memstream(text, size));
}
