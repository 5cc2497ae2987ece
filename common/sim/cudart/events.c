// The entry points for events.
#include "base/text.h"
#include "sim/cudart/errors.h"
#include "sim/device/schedule.h"

enum { FIRST_HANDLE = 0xE700000 };

/** Like stream_find(). The result is good until the next event is created. */
static event *event_find(device *gpu, cudaEvent_t handle)
{
    size_t index = (uintptr_t)handle - FIRST_HANDLE;
    bool was_created = index < gpu->schedule->event_count;
    if (was_created && !gpu->schedule->events[index].is_destroyed)
        return &gpu->schedule->events[index];
    call_fails(gpu, cudaErrorInvalidResourceHandle, "other", "its event %s",
               was_created ? "has been destroyed" : "was never created");
    return NULL;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *handle, unsigned flags)
{
    BEGIN_CALL(gpu);
    if (!handle)
        return call_fails_on_null(gpu);
    if (flags & ~(unsigned)(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess))
        return call_fails_on_option(gpu, flags);
    *handle = (cudaEvent_t)(FIRST_HANDLE + gpu->schedule->event_count);
    APPEND(gpu->schedule->events, gpu->schedule->event_count, (event){.flags = flags});
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *handle)
{
    BEGIN_CALL(gpu);
    return cudaEventCreateWithFlags(handle, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t handle)
{
    BEGIN_CALL(gpu);
    event *point = event_find(gpu, handle);
    if (!point)
        return cudaErrorInvalidResourceHandle;
    vector_clock_clear(&point->reached);
    point->is_destroyed = true;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t handle, cudaStream_t stream_handle)
{
    BEGIN_CALL(gpu);
    event *point = event_find(gpu, handle);
    stream *queue = point ? stream_find(gpu, stream_handle) : NULL;
    if (!queue)
        return cudaErrorInvalidResourceHandle;
    stream_catch_up(gpu, queue);
    vector_clock_clear(&point->reached);
    vector_clock_join(&point->reached, stream_mark(queue));
    point->is_recorded = true;
    point->was_polled = false;
    return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t stream_handle, unsigned flags)
{
    BEGIN_CALL(gpu);
    return flags ? call_fails_on_option(gpu, flags) : cudaEventRecord(handle, stream_handle);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream_handle, cudaEvent_t handle, unsigned flags)
{
    BEGIN_CALL(gpu);
    if (flags)
        return call_fails_on_option(gpu, flags);
    const event *point = event_find(gpu, handle);
    stream *queue = point ? stream_find(gpu, stream_handle) : NULL;
    if (!queue)
        return cudaErrorInvalidResourceHandle;
    vector_clock_join(&queue->end, &point->reached);
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle)
{
    BEGIN_CALL(gpu);
    const event *point = event_find(gpu, handle);
    return point ? host_wait(gpu, &point->reached) : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaEventQuery(cudaEvent_t handle)
{
    BEGIN_CALL(gpu);
    event *point = event_find(gpu, handle);
    if (!point)
        return cudaErrorInvalidResourceHandle;
    return host_poll(gpu, &point->reached, &point->was_polled);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    BEGIN_CALL(gpu);
    if (!ms)
        return call_fails_on_null(gpu);
    const event *first = event_find(gpu, start);
    const event *second = first ? event_find(gpu, end) : NULL;
    if (!second)
        return cudaErrorInvalidResourceHandle;
    if (!first->is_recorded || !second->is_recorded)
        return call_fails(gpu, cudaErrorInvalidResourceHandle, "other",
                          "its %s event was never recorded", first->is_recorded ? "end" : "start");
    if ((first->flags | second->flags) & cudaEventDisableTiming)
        return call_fails(gpu, cudaErrorInvalidResourceHandle, "other",
                          "one of its events was created with cudaEventDisableTiming");
    const vector_clock *host = &gpu->schedule->host;
    if (!vector_clock_follows(host, &first->reached) ||
        !vector_clock_follows(host, &second->reached))
        return cudaErrorNotReady;
    *ms = (float)(second->reached.ms - first->reached.ms);
    return cudaSuccess;
}
