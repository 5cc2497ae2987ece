/** @file
 *  Writes the accesses and barriers that a filter wants, as they happen. */
#pragma once

#include "sim/event/observer.h"

typedef struct tracer tracer;

/** Starts the file afresh. On failure it returns NULL, and a sentence to free in `*error`. */
tracer *trace_create(const char *path, const char *filter, char **error);
void trace_destroy(tracer *self);

// The events of an observer.
void trace_launch(tracer *self, const launch *config);
void trace_launch_end(tracer *self);
void trace_block(tracer *self, const block_view *block, const region *shared, size_t count);
void trace_block_end(tracer *self, const block_view *block);
void trace_access(tracer *self, const warp_access *access);
void trace_updated(tracer *self, const warp_access *access);
void trace_fault(tracer *self, const access_fault *fault);
void trace_barrier(tracer *self, const barrier_event *barrier);
