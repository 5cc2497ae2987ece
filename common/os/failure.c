#include "os/failure.h"

#include "base/text.h"

#include <stdlib.h>

bool fail(failure *why, exit_status status, const char *format, ...)
{
    if (!why || why->message)
        return false;
    va_list arguments;
    va_start(arguments, format);
    *why = (failure){status, text_vformat(format, arguments)};
    va_end(arguments);
    return false;
}

void failure_clear(failure *why)
{
    free(why->message);
    *why = (failure){0};
}
