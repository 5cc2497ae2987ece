#include "sim/cudart/allocations.h"

#include "sim/check/naming.h"
#include "sim/cudart/errors.h"
#include "sim/cudart/registry.h"
#include "sim/device/schedule.h"
#include "sim/host/host_access.h"
#include "sim/host/host_lines.h"
#include "sim/host/host_objects.h"
#include "sim/host/source_names.h"

bool allocation_is_live(const device *gpu, const region *array)
{
    return !array->is_freed && (array->kind == REGION_DEVICE || array->kind == REGION_PINNED ||
                                (array->kind == REGION_MANAGED && !registry_owns(gpu, array)));
}

void allocation_release(device *gpu, region *array, ptx_position line)
{
    gpu->counts.live_allocations -= array->kind != REGION_REGISTERED;
    gpu->host_visible_count -= region_is_host_visible(array);
    memory_free(gpu->memory, array, line);
}

const char *allocation_freed_by(const region *array)
{
    return array->kind == REGION_PINNED ? "cudaFreeHost" : "cudaFree";
}

static uint64_t free_bytes(const device *gpu)
{
    return gpu->memory_size - memory_used(gpu->memory);
}

static cudaError_t allocate_region(device *gpu, void **pointer, region_kind kind, uint64_t size)
{
    if (!pointer)
        return call_fails(gpu, cudaErrorInvalidValue, "other",
                          "it needs the address of a pointer, and is given a null pointer");
    *pointer = NULL;
    if (size == 0)
        return cudaSuccess;
    if (size > free_bytes(gpu)) {
        gpu->allocation_failed = true;
        return call_fails(gpu, cudaErrorMemoryAllocation, "other",
                          "it asks for %s bytes%s, and the simulated device has %s free",
                          name_count(size).text,
                          size > INT64_MAX ? ", which is what a negative size becomes" : "",
                          name_count(free_bytes(gpu)).text);
    }
    region *made = memory_allocate(gpu->memory, kind, size);
    if (!made)
        device_refuse(gpu, "limit", "%s of %s passes the limit of %s of simulated memory",
                      gpu->call, name_amount(size, "byte").text,
                      name_amount(gpu->memory_limit, "byte").text);
    made->source.declared = host_line();
    made->source.name = source_created_name(made->source.declared);
    if (region_is_host_visible(made))
        host_watch(gpu, made);
    gpu->counts.allocations++;
    gpu->counts.live_allocations++;
    *pointer = (void *)made->address;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    BEGIN_CALL(gpu);
    return allocate_region(gpu, devPtr, REGION_DEVICE, size);
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream)
{
    BEGIN_CALL(gpu);
    return stream_find(gpu, hStream) ? cudaMalloc(devPtr, size) : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags)
{
    BEGIN_CALL(gpu);
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return call_fails_on_option(gpu, flags);
    return allocate_region(gpu, devPtr, REGION_MANAGED, size);
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags)
{
    BEGIN_CALL(gpu);
    if (flags > (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))
        return call_fails_on_option(gpu, flags);
    return allocate_region(gpu, pHost, REGION_PINNED, size);
}

cudaError_t cudaMallocHost(void **ptr, size_t size)
{
    BEGIN_CALL(gpu);
    return allocate_region(gpu, ptr, REGION_PINNED, size);
}

static uint64_t saturated_product(uint64_t a, uint64_t b)
{
    uint64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height)
{
    BEGIN_CALL(gpu);
    if (!pitch)
        return call_fails_on_null(gpu);
    uint64_t steps = width / DEVICE_PITCH_ALIGNMENT + (width % DEVICE_PITCH_ALIGNMENT != 0);
    *pitch = saturated_product(steps, DEVICE_PITCH_ALIGNMENT);
    cudaError_t status = cudaMalloc(devPtr, saturated_product(*pitch, height));
    if (status || !*devPtr)
        return status;
    region *made = memory_find(gpu->memory, (uintptr_t)*devPtr);
    made->pitch = *pitch;
    made->row_size = width;
    gpu->counts.pitched_allocations++;
    return cudaSuccess;
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *box, struct cudaExtent size)
{
    BEGIN_CALL(gpu);
    if (!box)
        return call_fails_on_null(gpu);
    *box = (struct cudaPitchedPtr){.xsize = size.width, .ysize = size.height};
    return cudaMallocPitch(&box->ptr, &box->pitch, size.width,
                           saturated_product(size.height, size.depth));
}

static phrase why_not_freeable(const device *gpu, const region *array, uint64_t address)
{
    if (!array)
        return phrase_of("it is given %s, which the CUDA runtime did not allocate",
                         host_object_at(gpu, address).description.text);
    phrase name = name_region(NULL, array);
    if (!allocation_is_live(gpu, array))
        return phrase_of("it is given %s, which %s", name.text,
                         array->kind == REGION_REGISTERED ? "is only registered"
                                                          : "is not the host's to free");
    if (address != array->address)
        return phrase_of("its pointer has moved %+lld bytes from the start of %s",
                         (long long)(address - array->address), name.text);
    return phrase_of("it is given %s, which only %s can free", name.text,
                     allocation_freed_by(array));
}

/** The allocation that the current call may free, or NULL when the call has failed. */
static region *find_freeable(device *gpu, const void *pointer, bool is_pinned)
{
    uint64_t address = (uintptr_t)pointer;
    region *array = memory_find(gpu->memory, address);
    if (array && array->is_freed) {
        host_report_second_free(gpu, address, host_line());
        call_fails_quietly(cudaErrorInvalidValue);
        return NULL;
    }
    if (array && allocation_is_live(gpu, array) && address == array->address &&
        is_pinned == (array->kind == REGION_PINNED))
        return array;
    call_fails(gpu, cudaErrorInvalidValue, "free", "%s",
               why_not_freeable(gpu, array, address).text);
    return NULL;
}

static cudaError_t wait_and_free(device *gpu, const void *pointer, bool is_pinned)
{
    if (!pointer)
        return cudaSuccess;
    region *array = find_freeable(gpu, pointer, is_pinned);
    if (!array)
        return cudaErrorInvalidValue;
    cudaError_t status = host_wait_for_all(gpu);
    allocation_release(gpu, array, host_line());
    return status;
}

cudaError_t cudaFree(void *devPtr)
{
    BEGIN_CALL(gpu);
    return wait_and_free(gpu, devPtr, false);
}

cudaError_t cudaFreeHost(void *ptr)
{
    BEGIN_CALL(gpu);
    return wait_and_free(gpu, ptr, true);
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream)
{
    BEGIN_CALL(gpu);
    stream *queue = stream_find(gpu, hStream);
    if (!queue || !devPtr)
        return queue ? cudaSuccess : cudaErrorInvalidResourceHandle;
    region *array = find_freeable(gpu, devPtr, false);
    if (!array)
        return cudaErrorInvalidValue;
    // Its bytes may be handed out again at once, which is as good as writing them.
    span whole = {0, array->size};
    footprint freed = {
        stream_begin_work(gpu, queue, host_line()), array, {&whole, 1}, .traits = TOUCH_WRITES};
    stream_checker_check(gpu->pending, &freed, &queue->end);
    allocation_release(gpu, array, freed.work.queued_at);
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    BEGIN_CALL(gpu);
    if (available)
        *available = free_bytes(gpu);
    if (total)
        *total = gpu->memory_size;
    return cudaSuccess;
}
