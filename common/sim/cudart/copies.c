// The entry points that copy and fill memory.
#include "sim/check/naming.h"
#include "sim/cudart/errors.h"
#include "sim/cudart/registry.h"
#include "sim/device/transfer.h"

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

static cudaError_t run_copy(device *gpu, transfer_side to, transfer_side from,
                            struct cudaExtent size, enum cudaMemcpyKind kind, timing when)
{
    transfer job = {to, from, size, kind, .is_async = when.is_async, .stream = when.stream};
    return transfer_run(gpu, &job);
}

static cudaError_t copy_bytes(device *gpu, const void *to, const void *from, size_t count,
                              enum cudaMemcpyKind kind, timing when)
{
    return run_copy(gpu, (transfer_side){.address = (uintptr_t)to},
                    (transfer_side){.address = (uintptr_t)from}, (struct cudaExtent){count, 1, 1},
                    kind, when);
}

static cudaError_t refuse_pitch(device *gpu, cudaError_t code, transfer_side to, size_t from_pitch,
                                size_t width)
{
    bool is_destination = to.pitch < width;
    transfer_excuse(gpu, to.address);
    return call_fails(gpu, code, "copy", "a row has %s, but the %s's rows are only %s apart",
                      name_amount(width, "byte").text, is_destination ? "destination" : "source",
                      name_amount(is_destination ? to.pitch : from_pitch, "byte").text);
}

static cudaError_t copy_rows(device *gpu, transfer_side to, transfer_side from, size_t width,
                             size_t height, enum cudaMemcpyKind kind, timing when)
{
    if (height && (to.pitch < width || from.pitch < width))
        return refuse_pitch(gpu, height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue,
                            to, from.pitch, width);
    return run_copy(gpu, to, from, (struct cudaExtent){width, height, 1}, kind, when);
}

static transfer_side rows_at(const void *start, size_t pitch)
{
    return (transfer_side){(uintptr_t)start, pitch, 0};
}

static transfer_side box_at(struct cudaPitchedPtr box, struct cudaPos corner)
{
    uint64_t slice = box.pitch * box.ysize;
    return (transfer_side){(uintptr_t)box.ptr + corner.x + corner.y * box.pitch + corner.z * slice,
                           box.pitch, slice};
}

static cudaError_t copy_box(device *gpu, const struct cudaMemcpy3DParms *box, timing when)
{
    if (!box)
        return call_fails_on_null(gpu);
    if (box->srcArray || box->dstArray)
        device_refuse(gpu, "unsupported", "the simulator does not support CUDA arrays");
    struct cudaExtent size = box->extent;
    transfer_side to = box_at(box->dstPtr, box->dstPos);
    transfer_side from = box_at(box->srcPtr, box->srcPos);
    if (!size.width || !size.height || !size.depth)
        return cudaSuccess;
    if (to.pitch < size.width || from.pitch < size.width)
        return refuse_pitch(gpu, cudaErrorInvalidPitchValue, to, from.pitch, size.width);
    if (size.depth > 1 && (box->dstPtr.ysize < size.height || box->srcPtr.ysize < size.height))
        return call_fails(gpu, cudaErrorInvalidPitchValue, "copy",
                          "it copies %zu rows of each slice, but the source's slices have %zu and "
                          "the destination's have %zu",
                          size.height, box->srcPtr.ysize, box->dstPtr.ysize);
    return run_copy(gpu, to, from, size, box->kind, when);
}

/** Finds a variable for the current call, or fails it. */
static region *find_symbol(device *gpu, const void *symbol)
{
    region *variable = registry_variable(gpu, symbol);
    if (!variable)
        call_fails(gpu, cudaErrorInvalidSymbol, "copy",
                   "its symbol must be a __device__ or __constant__ variable itself: not its "
                   "address, its name in quotes or a pointer from cudaMalloc");
    return variable;
}

/** Copies from `other` to the variable if `is_inward`, else the other way. */
static cudaError_t copy_symbol(device *gpu, const void *symbol, size_t offset, const void *other,
                               size_t count, enum cudaMemcpyKind kind, bool is_inward, timing when)
{
    if (count == 0)
        return cudaSuccess;
    const region *variable = find_symbol(gpu, symbol);
    if (!variable)
        return cudaErrorInvalidSymbol;
    if (kind == cudaMemcpyHostToHost ||
        kind == (is_inward ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
        return call_fails(gpu, cudaErrorInvalidMemcpyDirection, "copy",
                          "its direction puts the variable on the host");
    const void *inside = (const void *)(variable->address + offset);
    return is_inward ? copy_bytes(gpu, inside, other, count, kind, when)
                     : copy_bytes(gpu, other, inside, count, kind, when);
}

static cudaError_t fill(device *gpu, transfer_side to, int value, struct cudaExtent size,
                        timing when)
{
    if (size.height > 1 && to.pitch < size.width)
        return refuse_pitch(gpu, cudaErrorInvalidValue, to, 0, size.width);
    if (size.depth > 1 && to.slice_pitch < to.pitch * size.height)
        return call_fails(gpu, cudaErrorInvalidValue, "copy",
                          "it fills %zu rows of each slice, which has fewer", size.height);
    transfer job = {.to = to,
                    .extent = size,
                    .is_fill = true,
                    .value = (uint8_t)value,
                    .is_async = when.is_async,
                    .stream = when.stream};
    return transfer_run(gpu, &job);
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    BEGIN_CALL(gpu);
    return copy_bytes(gpu, dst, src, count, kind, blocking);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return copy_bytes(gpu, dst, src, count, kind, queued_in(stream));
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t count, cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    if (check_ordinal(gpu, dstDevice) || check_ordinal(gpu, srcDevice))
        return cudaErrorInvalidDevice;
    return copy_bytes(gpu, dst, src, count, cudaMemcpyDeviceToDevice, queued_in(stream));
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
    return copy_rows(gpu, rows_at(dst, dpitch), rows_at(src, spitch), width, height, kind,
                     blocking);
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return copy_rows(gpu, rows_at(dst, dpitch), rows_at(src, spitch), width, height, kind,
                     queued_in(stream));
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *p)
{
    BEGIN_CALL(gpu);
    return copy_box(gpu, p, blocking);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *p, cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return copy_box(gpu, p, queued_in(stream));
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                               enum cudaMemcpyKind kind)
{
    BEGIN_CALL(gpu);
    return copy_symbol(gpu, symbol, offset, src, count, kind, true, blocking);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return copy_symbol(gpu, symbol, offset, src, count, kind, true, queued_in(stream));
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    BEGIN_CALL(gpu);
    return copy_symbol(gpu, symbol, offset, dst, count, kind, false, blocking);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return copy_symbol(gpu, symbol, offset, dst, count, kind, false, queued_in(stream));
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol)
{
    BEGIN_CALL(gpu);
    const region *variable = find_symbol(gpu, symbol);
    if (!variable || !devPtr)
        return variable ? call_fails_on_null(gpu) : cudaErrorInvalidSymbol;
    *devPtr = (void *)variable->address;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    BEGIN_CALL(gpu);
    const region *variable = find_symbol(gpu, symbol);
    if (!variable || !size)
        return variable ? call_fails_on_null(gpu) : cudaErrorInvalidSymbol;
    *size = variable->size;
    return cudaSuccess;
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    BEGIN_CALL(gpu);
    return fill(gpu, rows_at(devPtr, 0), value, (struct cudaExtent){count, 1, 1}, blocking);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return fill(gpu, rows_at(devPtr, 0), value, (struct cudaExtent){count, 1, 1},
                queued_in(stream));
}

cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height)
{
    BEGIN_CALL(gpu);
    return fill(gpu, rows_at(devPtr, pitch), value, (struct cudaExtent){width, height, 1},
                blocking);
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return fill(gpu, rows_at(devPtr, pitch), value, (struct cudaExtent){width, height, 1},
                queued_in(stream));
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr pitchedDevPtr, int value, struct cudaExtent size)
{
    BEGIN_CALL(gpu);
    return fill(gpu, box_at(pitchedDevPtr, (struct cudaPos){0}), value, size, blocking);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr pitchedDevPtr, int value,
                              struct cudaExtent size, cudaStream_t stream)
{
    BEGIN_CALL(gpu);
    return fill(gpu, box_at(pitchedDevPtr, (struct cudaPos){0}), value, size, queued_in(stream));
}
