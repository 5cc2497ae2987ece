#include "sim/record/recorder.h"

observer *recorders_create(const check_context *context)
{
    observer *trace = trace_recorder_create();
    observer *pictures = picture_recorder_create(context);
    if (!trace)
        return pictures;
    trace->next = pictures;
    return trace;
}
