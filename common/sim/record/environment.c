#include "protocol/picture.h"
#include "protocol/trace_filter.h"
#include "sim/record/recorder.h"

#include <stdlib.h>

observer *recorders_create(const check_context *context)
{
    record_options options = {getenv(TRACE_VARIABLE), getenv(TRACE_FILTER_VARIABLE),
                              getenv(PICTURES_VARIABLE)};
    char *error = NULL;
    observer *made = recorder_create(&options, reporter_findings(context->findings), &error);
    if (error)
        fprintf(stderr, "pitfalls: %s\n", error);
    free(error);
    return made;
}
