#include "sim/device/transfer.h"

#include "sim/check/naming.h"
#include "sim/check/unwritten_tail.h"
#include "sim/cudart/errors.h"
#include "sim/cudart/registry.h"
#include "sim/device/schedule.h"
#include "sim/host/host_access.h"
#include "sim/host/host_lines.h"

#include <string.h>

/** The simulated time of a transfer: a fixed part, and a part for each byte. */
#define TRANSFER_MS 0.002
#define LINK_BYTE_MS 1e-7
#define DEVICE_BYTE_MS 1e-8

/** Below this, an address is a null pointer with an offset. */
enum { LOWEST_ADDRESS = 1 << 16 };

/** One side of a transfer, with what it points to. */
typedef struct party {
    transfer_side rows;
    bool is_destination;
    region *region; /**< NULL for ordinary host memory. */
    uint64_t reach; /**< From the first byte to one past the last. */
    uint64_t valid; /**< How much of that is inside a host array. */
} party;

static party party_of(const device *gpu, const transfer *job, bool is_destination)
{
    transfer_side rows = is_destination ? job->to : job->from;
    uint64_t height = 0;
    uint64_t depth = 0;
    uint64_t reach = 0;
    if (__builtin_mul_overflow(job->extent.height - 1, rows.pitch, &height) ||
        __builtin_mul_overflow(job->extent.depth - 1, rows.slice_pitch, &depth) ||
        __builtin_add_overflow(height, depth, &reach) ||
        __builtin_add_overflow(reach, job->extent.width, &reach))
        reach = UINT64_MAX;
    return (party){rows, is_destination, memory_find(gpu->memory, rows.address), reach, reach};
}

static bool is_on_device(const party *side)
{
    return side->region && !region_is_host_visible(side->region);
}

static bool is_managed(const party *side)
{
    return side->region && side->region->kind == REGION_MANAGED;
}

static bool is_on_host(const party *side)
{
    return !is_on_device(side) && !is_managed(side);
}

static const char *role_of(const party *side)
{
    return side->is_destination ? "destination" : "source";
}

/** Explains why a side that must be device memory is not. */
static cudaError_t refuse_host_memory(device *gpu, const transfer *job, const party *side)
{
    static const char *const kinds[] = {"", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                                        "cudaMemcpyDeviceToDevice"};
    party other = party_of(gpu, job, !side->is_destination);
    phrase cause = phrase_of("the %s is ordinary host memory", role_of(side));
    if (registry_name_at(gpu, side->rows.address))
        cause = phrase_of("the %s is a __device__ or __constant__ variable, which the host reaches "
                          "only as a symbol",
                          role_of(side));
    else if (!job->is_fill && job->kind != cudaMemcpyDeviceToDevice && is_on_device(&other))
        cause = phrase_of("it says %s, but the %s is on the host and the %s is on the device",
                          kinds[job->kind], role_of(side), role_of(&other));
    else if (!job->is_fill)
        cause = phrase_of("it says %s, but %s", kinds[job->kind], cause.text);
    return call_fails(gpu, cudaErrorInvalidValue, "copy", "%s", cause.text);
}

static cudaError_t check_pointer(device *gpu, const transfer *job, const party *side)
{
    if (side->rows.address < LOWEST_ADDRESS)
        return gpu->allocation_failed ? call_fails_quietly(cudaErrorInvalidValue)
                                      : call_fails(gpu, cudaErrorInvalidValue, "copy",
                                                   "the %s is a null pointer", role_of(side));
    enum cudaMemcpyKind one_way =
        side->is_destination ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    bool must_be_known =
        job->is_fill || job->kind == cudaMemcpyDeviceToDevice || job->kind == one_way;
    return must_be_known && !side->region ? refuse_host_memory(gpu, job, side) : cudaSuccess;
}

static host_access access_of(const device *gpu, const party *side)
{
    return (host_access){.address = side->rows.address,
                         .size = side->reach,
                         .is_write = side->is_destination,
                         .call = gpu->call,
                         .line = host_line()};
}

static cudaError_t check_region(device *gpu, const party *side)
{
    const region *array = side->region;
    if (!array || (!array->is_freed && region_holds(array, side->rows.address, side->reach)))
        return cudaSuccess;
    host_report_stray(gpu, access_of(gpu, side));
    return call_fails_quietly(cudaErrorInvalidValue);
}

static cudaError_t check_parties(device *gpu, const transfer *job, party *sides, size_t count)
{
    cudaError_t status = cudaSuccess;
    for (size_t i = 0; i < count && !status; i++)
        status = check_pointer(gpu, job, &sides[i]);
    for (size_t i = 0; i < count && !status; i++)
        status = check_region(gpu, &sides[i]);
    // A GPU cannot see where a host array ends, so the copy goes on. It stops there, though, to
    // spare the sanitizer's own records.
    for (size_t i = 0; i < count && !status; i++) {
        party *side = &sides[i];
        side->valid =
            side->region ? side->reach : host_valid_bytes(side->rows.address, side->reach);
        if (side->valid < side->reach)
            host_report_stray(gpu, access_of(gpu, side));
    }
    return status;
}

static uint64_t row_offset(const party *side, const transfer *job, uint64_t row)
{
    return row % job->extent.height * side->rows.pitch +
           row / job->extent.height * side->rows.slice_pitch;
}

static uint64_t valid_width(const party *side, uint64_t offset, uint64_t width)
{
    uint64_t left = offset < side->valid ? side->valid - offset : 0;
    return left < width ? left : width;
}

static void move_row(const transfer *job, const party *to, const party *from, uint64_t row)
{
    uint64_t target = to->rows.address + row_offset(to, job, row);
    uint64_t source = from->rows.address + row_offset(from, job, row);
    uint64_t width = valid_width(to, target - to->rows.address, job->extent.width);
    if (job->is_fill) {
        region_fill(to->region, target - to->region->address, job->value, width);
        return;
    }
    width = valid_width(from, source - from->rows.address, width);
    if (to->region && from->region)
        region_copy(to->region, target - to->region->address, from->region,
                    source - from->region->address, width);
    else if (to->region)
        region_write(to->region, target - to->region->address, (const void *)source, width);
    else if (from->region)
        region_read(from->region, source - from->region->address, (void *)target, width);
    else
        memmove((void *)target, (const void *)source, width);
}

static footprint footprint_of(const transfer *job, const party *side, stream_work work)
{
    footprint made = {work, side->region, .traits = side->is_destination ? TOUCH_WRITES : 0};
    uint64_t first = side->rows.address - side->region->address;
    for (uint64_t row = 0; row < job->extent.height * job->extent.depth; row++) {
        uint64_t start = first + row_offset(side, job, row);
        spans_append(&made.bytes, (span){start, start + job->extent.width});
    }
    return made;
}

/** Whether the call returns only when the transfer is over, as measured on a GPU. */
static bool makes_host_wait(const transfer *job, const party *to, const party *from)
{
    if (job->is_fill)
        return !job->is_async && !is_on_device(to);
    if (!job->is_async)
        return !is_on_device(to) || !is_on_device(from);
    return !to->region || (is_on_host(to) && is_on_host(from)) ||
           (is_managed(to) && job->kind == cudaMemcpyDeviceToHost) ||
           (is_managed(from) && job->kind == cudaMemcpyHostToDevice);
}

static void account(device *gpu, const transfer *job, const party sides[2], stream *queue)
{
    uint64_t bytes = job->extent.width * job->extent.height * job->extent.depth;
    bool crosses = !job->is_fill && is_on_host(&sides[0]) != is_on_host(&sides[1]);
    if (crosses)
        *(is_on_host(&sides[0]) ? &gpu->counts.bytes_to_host : &gpu->counts.bytes_to_device) +=
            bytes;
    gpu->counts.async_copies += job->is_async && !job->is_fill;
    queue->end.ms += TRANSFER_MS + (double)bytes * (crosses ? LINK_BYTE_MS : DEVICE_BYTE_MS);
}

static void perform(device *gpu, const transfer *job, const party sides[2], stream *queue)
{
    stream_work work = stream_begin_work(gpu, queue, host_line());
    stream_checker_guard_registered(gpu->pending, false);
    for (uint64_t row = 0; row < job->extent.height * job->extent.depth; row++)
        move_row(job, &sides[0], &sides[1], row);
    stream_checker_guard_registered(gpu->pending, true);
    if (sides[1].valid < sides[1].reach)
        transfer_excuse(gpu, job->to.address);
    account(gpu, job, sides, queue);
    const region *source = job->is_fill ? NULL : sides[1].region;
    if (source && (!sides[0].region || region_is_host_visible(sides[0].region)) &&
        sides[1].reach == job->extent.width)
        unwritten_tail_check(gpu->findings, source, job->from.address - source->address,
                             job->extent.width, host_line());

    for (size_t i = 0; i < 2; i++) {
        if (!sides[i].region)
            continue;
        footprint touched = footprint_of(job, &sides[i], work);
        if (makes_host_wait(job, &sides[0], &sides[1])) {
            stream_checker_check(gpu->pending, &touched, &queue->end);
            spans_clear(&touched.bytes);
        } else {
            stream_checker_add(gpu->pending, touched, &queue->end);
        }
    }
}

cudaError_t transfer_run(device *gpu, const transfer *job)
{
    if ((unsigned)job->kind > cudaMemcpyDefault)
        return call_fails(gpu, cudaErrorInvalidMemcpyDirection, "copy", "%d is not a direction",
                          job->kind);
    stream *queue = stream_find(gpu, job->stream);
    if (!queue)
        return cudaErrorInvalidResourceHandle;
    if (!job->extent.width || !job->extent.height || !job->extent.depth)
        return cudaSuccess;

    party sides[2] = {party_of(gpu, job, true), party_of(gpu, job, false)};
    cudaError_t status = check_parties(gpu, job, sides, job->is_fill ? 1 : 2);
    if (status) {
        transfer_excuse(gpu, job->to.address);
        transfer_excuse(gpu, job->from.address);
        return status;
    }
    if (!gpu->fault)
        perform(gpu, job, sides, queue);
    return makes_host_wait(job, &sides[0], &sides[1]) ? host_wait(gpu, stream_mark(queue))
                                                      : cudaSuccess;
}

void transfer_excuse(device *gpu, uint64_t address)
{
    region *array = memory_find(gpu->memory, address);
    if (!array || array->is_freed || !array->unset_count || !region_holds(array, address, 0))
        return;
    if (region_is_host_visible(array)) {
        array->unset_count = 0;
        return;
    }
    // Reading puts the pattern of never-written memory in place, and writing makes it count.
    region_read(array, 0, array->bytes, array->size);
    region_write(array, 0, array->bytes, array->size);
}
