// The entry points for streams.
#include "sim/cudart/errors.h"
#include "sim/device/schedule.h"
#include "sim/host/host_lines.h"

cudaError_t cudaStreamCreate(cudaStream_t *pStream)
{
    BEGIN_CALL(gpu);
    if (!pStream)
        return call_fails_on_null(gpu);
    *pStream = stream_create(gpu, 0, 0);
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t handle)
{
    BEGIN_CALL(gpu);
    if (!handle || handle == cudaStreamLegacy || handle == cudaStreamPerThread)
        return call_fails(gpu, cudaErrorInvalidResourceHandle, "other",
                          "a default stream cannot be destroyed");
    stream *queue = stream_find(gpu, handle);
    if (!queue)
        return cudaErrorInvalidResourceHandle;
    queue->is_destroyed = true;
    return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned *flags)
{
    BEGIN_CALL(gpu);
    const stream *queue = stream_find(gpu, handle);
    if (!queue || !flags)
        return queue ? call_fails_on_null(gpu) : cudaErrorInvalidResourceHandle;
    *flags = queue->flags;
    return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t handle, int *priority)
{
    BEGIN_CALL(gpu);
    const stream *queue = stream_find(gpu, handle);
    if (!queue || !priority)
        return queue ? call_fails_on_null(gpu) : cudaErrorInvalidResourceHandle;
    *priority = queue->priority;
    return cudaSuccess;
}

/** No program that can start a capture links, so the answer is always no. */
cudaError_t cudaStreamIsCapturing(cudaStream_t handle, enum cudaStreamCaptureStatus *status)
{
    BEGIN_CALL(gpu);
    if (!status)
        return call_fails_on_null(gpu);
    *status = cudaStreamCaptureStatusNone;
    return stream_find(gpu, handle) ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle)
{
    BEGIN_CALL(gpu);
    stream *queue = stream_find(gpu, handle);
    return queue ? host_wait(gpu, stream_finish(gpu, queue)) : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaStreamQuery(cudaStream_t handle)
{
    BEGIN_CALL(gpu);
    stream *queue = stream_find(gpu, handle);
    if (!queue)
        return cudaErrorInvalidResourceHandle;
    return host_poll(gpu, stream_finish(gpu, queue), &queue->was_polled);
}

cudaError_t cudaDeviceSynchronize(void)
{
    BEGIN_CALL(gpu);
    return host_wait_for_all(gpu);
}

/** Runs a host function at once, with its accesses ordered as they would be in its stream. */
static cudaError_t run_in_stream(device *gpu, cudaStream_t handle, cudaHostFn_t function,
                                 void *data)
{
    stream *queue = stream_find(gpu, handle);
    if (!queue)
        return cudaErrorInvalidResourceHandle;
    stream_begin_work(gpu, queue, host_line());
    device_flush_output(gpu);
    gpu->schedule->host_view = &queue->end;
    device_call_back(gpu, function, data);
    gpu->schedule->host_view = &gpu->schedule->host;
    return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void *data)
{
    BEGIN_CALL(gpu);
    if (!function)
        return call_fails_on_null(gpu);
    return gpu->fault ? cudaSuccess : run_in_stream(gpu, handle, function, data);
}

typedef struct callback_call {
    cudaStreamCallback_t callback;
    cudaStream_t handle;
    cudaError_t status;
    void *data;
} callback_call;

static void make_callback(void *data)
{
    const callback_call *call = data;
    call->callback(call->handle, call->status, call->data);
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void *data,
                                  unsigned flags)
{
    BEGIN_CALL(gpu);
    if (!callback || flags)
        return flags ? call_fails_on_option(gpu, flags) : call_fails_on_null(gpu);
    callback_call call = {callback, handle, gpu->fault, data};
    return run_in_stream(gpu, handle, make_callback, &call);
}
