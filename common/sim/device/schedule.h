/** @file
 *  Streams, and what comes before what. Work runs as soon as it is queued; the schedule keeps the
 *  order and the times that a GPU would guarantee, so that mistakes do not hide behind that. */
#ifndef PITFALLS_SIM_DEVICE_SCHEDULE_H
#define PITFALLS_SIM_DEVICE_SCHEDULE_H

#include "sim/device/device.h"

/** A queue of work. */
typedef struct stream {
    const char *name;  /**< "the default stream", "stream `upload`". */
    size_t slot;       /**< Its place in a moment. */
    vector_clock end;  /**< When all its work is over. */
    unsigned flags;    /**< `cudaStreamNonBlocking`, or 0. */
    int priority;      /**< Kept for the program. */
    bool is_destroyed; /**< Its work may still be pending. */
    bool is_marked;    /**< Something refers to `end`, so more work needs a new tick. */
    bool has_worked;   /**< It has been given work. */
    bool is_counted;   /**< It has had work since the probe was reset. */
    bool was_polled;   /**< A query has found its latest work unfinished. */
} stream;

/** A point in a stream. */
typedef struct event {
    vector_clock reached; /**< When the work before it is over. */
    unsigned flags;       /**< As created. */
    bool is_recorded;     /**< At least once. */
    bool is_destroyed;    /**< Its handle is stale. */
    bool was_polled;      /**< A query has found it unfinished. */
} event;

/** All the streams and events. A handle is an index, so a stale one is recognised. */
typedef struct schedule {
    vector_clock host;             /**< What the host has waited for, and its clock. */
    const vector_clock *host_view; /**< `host`, or a stream's end while its host function runs. */
    stream **streams;              /**< Every one there has been; the first is the legacy stream. */
    size_t stream_count;           /**< Entries in `streams`. */
    stream **slots;                /**< The stream that now has each slot. */
    size_t slot_count;             /**< Entries in `slots`. */
    event *events;                 /**< Every one there has been. */
    size_t event_count;            /**< Entries in `events`. */
    bool expects_nonblocking;      /**< A stream may come that the legacy stream does not order. */
    ptx_position last_launch;      /**< The line of the latest kernel. */
} schedule;

/** A schedule with the legacy stream alone. */
schedule *schedule_create(void);

/** Makes a stream, named after the current call's line, and returns its handle. */
cudaStream_t stream_create(device *gpu, unsigned flags, int priority);
/** What is wrong with a handle, or NULL. */
const char *stream_problem(const device *gpu, cudaStream_t handle);
/** The stream behind a handle. If there is none, fails the current call and returns NULL: the
 *  code is `cudaErrorInvalidResourceHandle`. */
stream *stream_find(device *gpu, cudaStream_t handle);
/** Says whether the calling thread's null handle means its own stream or the legacy one. */
void stream_default_per_thread(bool is_per_thread);
/** Orders a stream after the host and, by the legacy stream's rules, after other streams. */
void stream_catch_up(device *gpu, stream *self);
/** Queues the current call's work, which comes after `self->end`. */
stream_work stream_begin_work(device *gpu, stream *self, ptx_position line);
/** When a stream's work so far is over, for something that is to come after it. */
const vector_clock *stream_mark(stream *self);
/** When a wait for the stream is over: one for the legacy stream includes the blocking streams. */
const vector_clock *stream_finish(device *gpu, stream *self);

/** Makes the host wait for a moment. Returns the sticky error of a kernel that has failed. */
cudaError_t host_wait(device *gpu, const vector_clock *until);
/** Makes the host wait for every stream likewise. */
cudaError_t host_wait_for_all(device *gpu);
/** Asks whether a moment has come. The answer is no the first time, unless the host has waited,
 *  so that a program which ignores the answer is caught. A yes counts as a wait. */
cudaError_t host_poll(device *gpu, const vector_clock *until, bool *was_polled);
/** Whether the host has waited for all the work that it queued. */
bool host_has_waited(const device *gpu);

#endif
