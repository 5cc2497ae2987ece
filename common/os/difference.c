#include "os/difference.h"

#include "os/process.h"

#include <string.h>

char *difference_between(const char *before, const char *after, failure *why)
{
    g_auto(process_request) diff = {.streams = STREAMS_SEPARATE};
    STRINGS_ADD(&diff.arguments, "diff", "--unified", "--text", "--strip-trailing-cr", "--", before,
                after);
    STRINGS_ADD(&diff.environment, "LC_ALL=C");
    g_auto(process_result) result = {0};
    if (!process_run(&diff, &result, why))
        return NULL;
    const char *first = strstr(result.output, "\n@@");
    if (result.ending == PROCESS_EXITED && result.code <= 1)
        return g_strdup(first ? first + 1 : "");
    fail(why, STATUS_USAGE, "%.*s", (int)strcspn(result.errors, "\n"), result.errors);
    return NULL;
}
