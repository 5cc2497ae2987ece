#include "os/failure.h"

#include "base/text.h"

bool fail(failure *why, exit_status status, const char *format, ...)
{
    if (!why || why->message)
        return false;
    *why = (failure){status, TEXT_OF_ARGUMENTS(format)};
    return false;
}

void failure_clear(failure *why)
{
    free(why->message);
    *why = (failure){0};
}
