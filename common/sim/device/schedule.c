#include "sim/device/schedule.h"

#include "base/text.h"
#include "sim/cudart/errors.h"
#include "sim/host/host_lines.h"
#include "sim/host/source_names.h"

#include <stdlib.h>
#include <string.h>

/** The simulated time that the host spends to queue work, or to ask about it. */
#define CALL_MS 0.002

/** Far from the handles that CUDA reserves, and from small numbers that are passed by mistake. */
enum { FIRST_HANDLE = 0x5700000 };

static _Thread_local bool null_is_per_thread;
static _Thread_local cudaStream_t own_stream;

/** A destroyed stream's slot is used again once its work is over, to keep moments short. */
static size_t take_slot(schedule *self, stream *taker)
{
    for (size_t slot = 0; slot < self->slot_count; slot++) {
        stream *holder = self->slots[slot];
        if (holder->is_destroyed && vector_clock_follows(&self->host, &holder->end)) {
            vector_clock_clear(&holder->end);
            self->slots[slot] = taker;
            return slot;
        }
    }
    APPEND(self->slots, self->slot_count, taker);
    return self->slot_count - 1;
}

static cudaStream_t add_stream(schedule *self, const char *name, unsigned flags, int priority)
{
    stream *made = allocate(1, sizeof *made);
    *made = (stream){.name = name, .flags = flags, .priority = priority, .is_marked = true};
    made->slot = take_slot(self, made);
    APPEND(self->streams, self->stream_count, made);
    return (cudaStream_t)(FIRST_HANDLE + self->stream_count - 1);
}

schedule *schedule_create(void)
{
    schedule *self = allocate(1, sizeof *self);
    self->host_view = &self->host;
    add_stream(self, "the default stream", 0, 0);
    return self;
}

/** A helper that creates several streams calls them all by one name, so a number is added. */
static char *name_stream(const schedule *self, const char *variable)
{
    if (!variable)
        return text_format("stream %zu", self->stream_count);
    char *name = text_format("stream `%s`", variable);
    for (size_t slot = 0; slot < self->slot_count; slot++) {
        if (strcmp(self->slots[slot]->name, name) == 0) {
            free(name);
            return text_format("stream %zu (also `%s`)", self->stream_count, variable);
        }
    }
    return name;
}

cudaStream_t stream_create(device *gpu, unsigned flags, int priority)
{
    char *name = name_stream(gpu->schedule, source_created_name(host_line()));
    return add_stream(gpu->schedule, name, flags, priority);
}

void stream_default_per_thread(bool is_per_thread)
{
    null_is_per_thread = is_per_thread;
}

static bool is_default(cudaStream_t handle)
{
    return !handle || handle == cudaStreamLegacy || handle == cudaStreamPerThread;
}

const char *stream_problem(const device *gpu, cudaStream_t handle)
{
    size_t index = (uintptr_t)handle - FIRST_HANDLE;
    if (is_default(handle))
        return NULL;
    if (index >= gpu->schedule->stream_count)
        return "its stream was never created";
    return gpu->schedule->streams[index]->is_destroyed ? "its stream has been destroyed" : NULL;
}

stream *stream_find(device *gpu, cudaStream_t handle)
{
    schedule *self = gpu->schedule;
    const char *problem = stream_problem(gpu, handle);
    if (problem) {
        call_fails(gpu, cudaErrorInvalidResourceHandle, "other", "%s", problem);
        return NULL;
    }
    if (handle == cudaStreamPerThread || (!handle && null_is_per_thread)) {
        if (!own_stream || stream_problem(gpu, own_stream))
            own_stream = add_stream(
                self, text_format("a thread's default stream (stream %zu)", self->stream_count), 0,
                0);
        handle = own_stream;
    }
    return self->streams[is_default(handle) ? 0 : (uintptr_t)handle - FIRST_HANDLE];
}

const vector_clock *stream_mark(stream *self)
{
    self->is_marked = true;
    return &self->end;
}

void stream_catch_up(device *gpu, stream *self)
{
    schedule *all = gpu->schedule;
    vector_clock_join(&self->end, &all->host);
    if (self->flags & cudaStreamNonBlocking)
        return;
    if (self != all->streams[0]) {
        vector_clock_join(&self->end, stream_mark(all->streams[0]));
        return;
    }
    for (size_t slot = 1; slot < all->slot_count; slot++)
        if (!(all->slots[slot]->flags & cudaStreamNonBlocking))
            vector_clock_join(&self->end, stream_mark(all->slots[slot]));
}

stream_work stream_begin_work(device *gpu, stream *self, ptx_position line)
{
    gpu->schedule->host.ms += CALL_MS;
    stream_catch_up(gpu, self);
    if (self->is_marked)
        vector_clock_advance(&self->end, self->slot);
    gpu->counts.streams_used += !self->is_counted;
    self->has_worked = self->is_counted = true;
    self->is_marked = self->was_polled = false;
    return (stream_work){.slot = self->slot,
                         .tick = vector_clock_tick(&self->end, self->slot),
                         .stream = self->name,
                         .name = gpu->call,
                         .queued_at = line};
}

const vector_clock *stream_finish(device *gpu, stream *self)
{
    if (self == gpu->schedule->streams[0])
        stream_catch_up(gpu, self);
    return stream_mark(self);
}

cudaError_t host_wait(device *gpu, const vector_clock *until)
{
    vector_clock_join(&gpu->schedule->host, until);
    gpu->counts.host_waits++;
    stream_checker_retire(gpu->pending, &gpu->schedule->host);
    device_flush_output(gpu);
    gpu->fault_is_known = gpu->fault != cudaSuccess;
    return device_status(gpu);
}

cudaError_t host_wait_for_all(device *gpu)
{
    schedule *self = gpu->schedule;
    for (size_t slot = 1; slot < self->slot_count; slot++)
        vector_clock_join(&self->host, stream_mark(self->slots[slot]));
    return host_wait(gpu, stream_mark(self->streams[0]));
}

cudaError_t host_poll(device *gpu, const vector_clock *until, bool *was_polled)
{
    vector_clock *host = &gpu->schedule->host;
    host->ms += CALL_MS;
    if (vector_clock_follows(host, until))
        return cudaSuccess;
    if (*was_polled)
        return host_wait(gpu, until);
    *was_polled = true;
    return cudaErrorNotReady;
}

bool host_has_waited(const device *gpu)
{
    const schedule *self = gpu->schedule;
    for (size_t slot = 0; slot < self->slot_count; slot++)
        if (!vector_clock_follows(&self->host, &self->slots[slot]->end))
            return false;
    return true;
}
