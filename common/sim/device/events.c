#include "sim/device/events.h"

#include "base/text.h"
#include "sim/device/call.h"
#include "sim/device/parts.h"

#include <stdlib.h>

enum { FIRST_HANDLE = 0xE700000 };

typedef struct event {
    vector_clock reached;
    bool is_timed;
    bool is_recorded;
    bool is_destroyed;
    bool was_polled;
} event;

struct events {
    event *all;
    size_t count;
};

struct events *events_create(void)
{
    return allocate(1, sizeof(struct events));
}

static void discard(event *point)
{
    vector_clock_clear(&point->reached);
    point->is_destroyed = true;
}

void events_reset(struct events *self)
{
    for (size_t i = 0; i < self->count; i++)
        discard(&self->all[i]);
}

void events_destroy(struct events *self)
{
    events_reset(self);
    free(self->all);
    free(self);
}

event_handle event_create(device *gpu, bool is_timed)
{
    APPEND(gpu->events->all, gpu->events->count, (event){.is_timed = is_timed});
    return FIRST_HANDLE + gpu->events->count - 1;
}

static event *event_find(device *gpu, event_handle handle)
{
    size_t index = handle - FIRST_HANDLE;
    bool was_created = index < gpu->events->count;
    if (was_created && !gpu->events->all[index].is_destroyed)
        return &gpu->events->all[index];
    call_reject(gpu, DEVICE_INVALID_HANDLE, TOPIC_OTHER, "its event %s",
                was_created ? "has been destroyed" : "was never created");
    return NULL;
}

device_status event_destroy(device *gpu, event_handle handle)
{
    event *point = event_find(gpu, handle);
    if (point)
        discard(point);
    return point ? DEVICE_OK : DEVICE_INVALID_HANDLE;
}

device_status event_record(device *gpu, event_handle handle, stream_handle in)
{
    event *point = event_find(gpu, handle);
    stream *queue = point ? stream_find(gpu, in) : NULL;
    if (!queue)
        return DEVICE_INVALID_HANDLE;
    vector_clock_clear(&point->reached);
    vector_clock_join(&point->reached, stream_next_start(gpu, queue));
    point->is_recorded = true;
    point->was_polled = false;
    return DEVICE_OK;
}

device_status event_precede(device *gpu, event_handle handle, stream_handle later)
{
    const event *point = event_find(gpu, handle);
    stream *queue = point ? stream_find(gpu, later) : NULL;
    if (queue)
        stream_follow(gpu, queue, &point->reached);
    return queue ? DEVICE_OK : DEVICE_INVALID_HANDLE;
}

device_status event_wait(device *gpu, event_handle handle)
{
    const event *point = event_find(gpu, handle);
    return point ? host_wait(gpu, &point->reached) : DEVICE_INVALID_HANDLE;
}

device_status event_query(device *gpu, event_handle handle)
{
    event *point = event_find(gpu, handle);
    return point ? host_poll(gpu, &point->reached, &point->was_polled) : DEVICE_INVALID_HANDLE;
}

device_status event_elapsed_ms(device *gpu, event_handle start, event_handle end, float *ms)
{
    const event *first = event_find(gpu, start);
    const event *second = first ? event_find(gpu, end) : NULL;
    if (!second)
        return DEVICE_INVALID_HANDLE;
    if (!first->is_recorded || !second->is_recorded)
        return call_reject(gpu, DEVICE_INVALID_HANDLE, TOPIC_OTHER,
                           "its %s event was never recorded", first->is_recorded ? "end" : "start");
    if (!first->is_timed || !second->is_timed)
        return call_reject(gpu, DEVICE_INVALID_HANDLE, TOPIC_OTHER,
                           "one of its events was created with cudaEventDisableTiming");
    if (!host_has_seen(gpu, &first->reached) || !host_has_seen(gpu, &second->reached))
        return DEVICE_NOT_READY;
    *ms = (float)(second->reached.ms - first->reached.ms);
    return DEVICE_OK;
}
