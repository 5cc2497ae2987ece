#include "sim/record/recorder.h"

#include "base/text.h"
#include "sim/record/pictures.h"
#include "sim/record/trace.h"

#include <stdlib.h>

typedef struct recorder {
    observer base;
    tracer *trace;              // NULL unless it is asked for.
    picture_recorder *pictures; // Likewise.
} recorder;

static void on_launch(observer *base, const launch *config)
{
    recorder *self = (recorder *)base;
    if (self->trace)
        trace_launch(self->trace, config);
    if (self->pictures)
        pictures_launch(self->pictures, config);
}

static void on_launch_end(observer *base, const launch_result *result)
{
    (void)result;
    recorder *self = (recorder *)base;
    if (self->trace)
        trace_launch_end(self->trace);
    if (self->pictures)
        pictures_block_end(self->pictures, NULL);
}

static void on_block(observer *base, const block_view *block, region *shared, size_t count)
{
    recorder *self = (recorder *)base;
    if (self->trace)
        trace_block(self->trace, block, shared, count);
    if (self->pictures)
        history_add_block(&self->pictures->past, block);
}

static void on_block_end(observer *base, const block_view *block, region *shared, size_t count)
{
    (void)shared, (void)count;
    recorder *self = (recorder *)base;
    if (self->trace)
        trace_block_end(self->trace, block);
    if (self->pictures)
        pictures_block_end(self->pictures, block);
}

static void on_access(observer *base, const warp_access *access)
{
    recorder *self = (recorder *)base;
    if (self->trace)
        trace_access(self->trace, access);
    if (self->pictures)
        history_add_access(&self->pictures->past, access);
}

static void on_updated(observer *base, const warp_access *access)
{
    recorder *self = (recorder *)base;
    if (self->trace)
        trace_updated(self->trace, access);
}

static void on_fault(observer *base, const access_fault *fault)
{
    recorder *self = (recorder *)base;
    if (self->trace)
        trace_fault(self->trace, fault);
    if (self->pictures)
        history_add_fault(&self->pictures->past, fault);
}

static void on_barrier(observer *base, const barrier_event *barrier)
{
    recorder *self = (recorder *)base;
    if (self->trace)
        trace_barrier(self->trace, barrier);
    if (self->pictures)
        pictures_barrier(self->pictures, barrier);
}

static void destroy(observer *base)
{
    recorder *self = (recorder *)base;
    if (self->trace)
        trace_destroy(self->trace);
    if (self->pictures)
        pictures_destroy(self->pictures);
    free(self);
}

observer *recorder_create(const record_options *options, const finding_list *findings, char **error)
{
    *error = NULL;
    if (!options->trace_path && !options->scenes_path)
        return NULL;
    recorder *self = allocate(1, sizeof *self);
    self->base = (observer){
        .on_launch = on_launch,
        .on_launch_end = on_launch_end,
        .on_block = on_block,
        .on_block_end = on_block_end,
        .on_access = on_access,
        .on_updated = on_updated,
        .on_fault = on_fault,
        .on_barrier = on_barrier,
        .destroy = destroy,
    };
    if (options->trace_path)
        self->trace = trace_create(options->trace_path, options->trace_filter, error);
    if (options->scenes_path && !*error)
        self->pictures = pictures_create(options->scenes_path, findings, error);
    if (!*error)
        return &self->base;
    destroy(&self->base);
    return NULL;
}
