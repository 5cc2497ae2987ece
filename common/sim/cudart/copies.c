// The entry points that copy and fill memory.
#include "sim/cudart/registry.h"

/** Where a transfer goes. */
typedef struct timing {
    bool is_async;
    cudaStream_t stream;
} timing;

static const timing blocking = {false, NULL};

static timing queued_in(cudaStream_t handle)
{
    return (timing){true, handle};
}

static cudaError_t queue(transfer job, struct cudaExtent size, timing when)
{
    job.size = (transfer_size){size.width, size.height, size.depth};
    job.is_async = when.is_async;
    work record = {WORK_TRANSFER, .transfer = job};
    return call_result(device_queue(runtime.gpu, stream_of(when.stream), record));
}

static cudaError_t run_copy(transfer_side to, transfer_side from, struct cudaExtent size,
                            enum cudaMemcpyKind kind, timing when)
{
    static const copy_direction directions[] = {
        [cudaMemcpyHostToHost] = COPY_HOST_TO_HOST,
        [cudaMemcpyHostToDevice] = COPY_HOST_TO_DEVICE,
        [cudaMemcpyDeviceToHost] = COPY_DEVICE_TO_HOST,
        [cudaMemcpyDeviceToDevice] = COPY_DEVICE_TO_DEVICE,
        [cudaMemcpyDefault] = COPY_INFERRED,
    };
    if ((unsigned)kind > cudaMemcpyDefault)
        return call_fails(cudaErrorInvalidMemcpyDirection, TOPIC_COPY, "%d is not a direction",
                          kind);
    return queue((transfer){to, from, .direction = directions[kind]}, size, when);
}

static cudaError_t copy_bytes(const void *to, const void *from, size_t count,
                              enum cudaMemcpyKind kind, timing when)
{
    return run_copy((transfer_side){.address = (uintptr_t)to},
                    (transfer_side){.address = (uintptr_t)from}, (struct cudaExtent){count, 1, 1},
                    kind, when);
}

static cudaError_t refuse_pitch(cudaError_t code, transfer_side to, size_t from_pitch, size_t width)
{
    bool is_destination = to.pitch < width;
    device_excuse(runtime.gpu, to.address);
    return call_fails(code, TOPIC_COPY, "a row has %s, but the %s's rows are only %s apart",
                      name_amount(width, "byte").text, is_destination ? "destination" : "source",
                      name_amount(is_destination ? to.pitch : from_pitch, "byte").text);
}

static cudaError_t copy_rows(transfer_side to, transfer_side from, size_t width, size_t height,
                             enum cudaMemcpyKind kind, timing when)
{
    if (height && (to.pitch < width || from.pitch < width))
        return refuse_pitch(height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue, to,
                            from.pitch, width);
    return run_copy(to, from, (struct cudaExtent){width, height, 1}, kind, when);
}

static transfer_side rows_at(const void *start, size_t pitch)
{
    return (transfer_side){(uintptr_t)start, .pitch = pitch};
}

static transfer_side box_at(struct cudaPitchedPtr box, struct cudaPos corner)
{
    uint64_t slice = box.pitch * box.ysize;
    return (transfer_side){(uintptr_t)box.ptr + corner.x + corner.y * box.pitch + corner.z * slice,
                           box.pitch, .slice_pitch = slice};
}

static cudaError_t copy_box(const struct cudaMemcpy3DParms *box, timing when)
{
    if (!box)
        return call_fails_on_null();
    if (box->srcArray || box->dstArray)
        call_refuse(KIND_UNSUPPORTED, "the simulator does not support CUDA arrays");
    struct cudaExtent size = box->extent;
    transfer_side to = box_at(box->dstPtr, box->dstPos);
    transfer_side from = box_at(box->srcPtr, box->srcPos);
    if (!size.width || !size.height || !size.depth)
        return cudaSuccess;
    if (to.pitch < size.width || from.pitch < size.width)
        return refuse_pitch(cudaErrorInvalidPitchValue, to, from.pitch, size.width);
    if (size.depth > 1 && (box->dstPtr.ysize < size.height || box->srcPtr.ysize < size.height))
        return call_fails(cudaErrorInvalidPitchValue, TOPIC_COPY,
                          "it copies %zu rows of each slice, but the source's slices have %zu and "
                          "the destination's have %zu",
                          size.height, box->srcPtr.ysize, box->dstPtr.ysize);
    return run_copy(to, from, size, box->kind, when);
}

/** Copies from `other` to the variable if `is_inward`, else the other way. */
static cudaError_t copy_symbol(const void *symbol, size_t offset, const void *other, size_t count,
                               enum cudaMemcpyKind kind, bool is_inward, timing when)
{
    if (count == 0)
        return cudaSuccess;
    const region *variable = NULL;
    if (registry_variable(symbol, &variable))
        return cudaErrorInvalidSymbol;
    if (kind == cudaMemcpyHostToHost ||
        kind == (is_inward ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
        return call_fails(cudaErrorInvalidMemcpyDirection, TOPIC_COPY,
                          "its direction puts the variable on the host");
    const void *inside = (const void *)(variable->address + offset);
    return is_inward ? copy_bytes(inside, other, count, kind, when)
                     : copy_bytes(other, inside, count, kind, when);
}

static cudaError_t fill(transfer_side to, int value, struct cudaExtent size, timing when)
{
    if (size.height > 1 && to.pitch < size.width)
        return refuse_pitch(cudaErrorInvalidValue, to, 0, size.width);
    if (size.depth > 1 && to.slice_pitch < to.pitch * size.height)
        return call_fails(cudaErrorInvalidValue, TOPIC_COPY,
                          "it fills %zu rows of each slice, which has fewer", size.height);
    return queue((transfer){to, .is_fill = true, .value = (uint8_t)value}, size, when);
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    BEGIN_CALL(gpu);
    return copy_bytes(dst, src, count, kind, blocking);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return copy_bytes(dst, src, count, kind, queued_in(stream));
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t count, cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    if (check_ordinal(dstDevice) || check_ordinal(srcDevice))
        return cudaErrorInvalidDevice;
    return copy_bytes(dst, src, count, cudaMemcpyDeviceToDevice, queued_in(stream));
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count)
{
    BEGIN_CALL(gpu);
    return cudaMemcpyPeerAsync(dst, dstDevice, src, srcDevice, count, cudaStreamLegacy);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind)
{
    BEGIN_CALL(gpu);
    return copy_rows(rows_at(dst, dpitch), rows_at(src, spitch), width, height, kind, blocking);
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return copy_rows(rows_at(dst, dpitch), rows_at(src, spitch), width, height, kind,
                     queued_in(stream));
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *p)
{
    BEGIN_CALL(gpu);
    return copy_box(p, blocking);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *p, cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return copy_box(p, queued_in(stream));
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                               enum cudaMemcpyKind kind)
{
    BEGIN_CALL(gpu);
    return copy_symbol(symbol, offset, src, count, kind, true, blocking);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return copy_symbol(symbol, offset, src, count, kind, true, queued_in(stream));
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    BEGIN_CALL(gpu);
    return copy_symbol(symbol, offset, dst, count, kind, false, blocking);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return copy_symbol(symbol, offset, dst, count, kind, false, queued_in(stream));
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol)
{
    BEGIN_CALL(gpu);
    const region *variable = NULL;
    if (registry_variable(symbol, &variable) || !devPtr)
        return variable ? call_fails_on_null() : cudaErrorInvalidSymbol;
    *devPtr = (void *)variable->address;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    BEGIN_CALL(gpu);
    const region *variable = NULL;
    if (registry_variable(symbol, &variable) || !size)
        return variable ? call_fails_on_null() : cudaErrorInvalidSymbol;
    *size = variable->size;
    return cudaSuccess;
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    BEGIN_CALL(gpu);
    return fill(rows_at(devPtr, 0), value, (struct cudaExtent){count, 1, 1}, blocking);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return fill(rows_at(devPtr, 0), value, (struct cudaExtent){count, 1, 1}, queued_in(stream));
}

cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height)
{
    BEGIN_CALL(gpu);
    return fill(rows_at(devPtr, pitch), value, (struct cudaExtent){width, height, 1}, blocking);
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return fill(rows_at(devPtr, pitch), value, (struct cudaExtent){width, height, 1},
                queued_in(stream));
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr pitchedDevPtr, int value, struct cudaExtent size)
{
    BEGIN_CALL(gpu);
    return fill(box_at(pitchedDevPtr, (struct cudaPos){0}), value, size, blocking);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr pitchedDevPtr, int value,
                              struct cudaExtent size, cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return fill(box_at(pitchedDevPtr, (struct cudaPos){0}), value, size, queued_in(stream));
}
