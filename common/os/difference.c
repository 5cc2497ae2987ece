#include "os/difference.h"

#include "os/process.h"

#include <string.h>

char *difference_between(const char *before, const char *after, failure *why)
{
    process_request diff = {.streams = STREAMS_SEPARATE};
    STRINGS_ADD(&diff.arguments, "diff", "--unified", "--text", "--strip-trailing-cr", "--", before,
                after);
    STRINGS_ADD(&diff.environment, "LC_ALL=C");
    process_result result;
    char *hunks = NULL;
    if (process_run(&diff, &result, why)) {
        const char *first = strstr(result.output, "\n@@");
        if (result.ending == PROCESS_EXITED && result.code <= 1)
            hunks = g_strdup(first ? first + 1 : "");
        else
            fail(why, STATUS_USAGE, "%.*s", (int)strcspn(result.errors, "\n"), result.errors);
    }
    process_result_clear(&result);
    process_request_clear(&diff);
    return hunks;
}
