#include "sim/device/transfer.h"

#include "sim/check/unwritten_tail.h"
#include "sim/device/allocations.h"
#include "sim/device/parts.h"

#include <string.h>

/** The simulated time of a transfer: a fixed part, and a part for each byte. */
#define TRANSFER_MS 0.002
#define LINK_BYTE_MS 1e-7
#define DEVICE_BYTE_MS 1e-8

#define REJECT(...) call_reject(gpu, DEVICE_INVALID_VALUE, TOPIC_COPY, __VA_ARGS__)

/** Below this, an address is a null pointer with an offset. */
enum { LOWEST_ADDRESS = 1 << 16 };

typedef struct party {
    transfer_side rows;
    bool is_destination;
    region *region; /**< NULL for ordinary host memory. */
    uint64_t reach; /**< From the first byte to one past the last. */
} party;

static party party_of(const device *gpu, const transfer *job, bool is_destination)
{
    transfer_side rows = is_destination ? job->to : job->from;
    uint64_t height = 0;
    uint64_t depth = 0;
    uint64_t reach = 0;
    if (__builtin_mul_overflow(job->size.height - 1, rows.pitch, &height) ||
        __builtin_mul_overflow(job->size.depth - 1, rows.slice_pitch, &depth) ||
        __builtin_add_overflow(height, depth, &reach) ||
        __builtin_add_overflow(reach, job->size.width, &reach))
        reach = UINT64_MAX;
    return (party){rows, is_destination, memory_find(gpu->memory, rows.address), reach};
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
static phrase why_not_on_device(const device *gpu, const transfer *job, const party *side)
{
    static const char *const directions[] = {[COPY_HOST_TO_DEVICE] = "cudaMemcpyHostToDevice",
                                             [COPY_DEVICE_TO_HOST] = "cudaMemcpyDeviceToHost",
                                             [COPY_DEVICE_TO_DEVICE] = "cudaMemcpyDeviceToDevice"};
    if (gpu->options.host && gpu->options.host->stand_in_at(side->rows.address))
        return phrase_of("the %s is a __device__ or __constant__ variable, which the host reaches "
                         "only as a symbol",
                         role_of(side));
    if (job->is_fill)
        return phrase_of("the destination is ordinary host memory");
    party other = party_of(gpu, job, !side->is_destination);
    if (job->direction != COPY_DEVICE_TO_DEVICE && is_on_device(&other))
        return phrase_of("it says %s, but the %s is on the host and the %s is on the device",
                         directions[job->direction], role_of(side), role_of(&other));
    return phrase_of("it says %s, but the %s is ordinary host memory", directions[job->direction],
                     role_of(side));
}

static device_status check_pointer(device *gpu, const transfer *job, const party *side)
{
    if (side->rows.address < LOWEST_ADDRESS)
        return device_has_run_out(gpu) ? call_reject_quietly(gpu, DEVICE_INVALID_VALUE)
                                       : REJECT("the %s is a null pointer", role_of(side));
    copy_direction one_way = side->is_destination ? COPY_HOST_TO_DEVICE : COPY_DEVICE_TO_HOST;
    bool must_be_known =
        job->is_fill || job->direction == COPY_DEVICE_TO_DEVICE || job->direction == one_way;
    return must_be_known && !side->region ? REJECT("%s", why_not_on_device(gpu, job, side).text)
                                          : DEVICE_OK;
}

static void report_stray(device *gpu, const party *side, ptx_position line)
{
    host_access access = {side->rows.address, side->reach, side->is_destination,
                          device_call_name(gpu), line};
    gpu->options.host->report_stray(gpu, access);
}

static device_status check_region(device *gpu, const party *side, ptx_position line)
{
    const region *array = side->region;
    if (!array || (!array->is_freed && region_holds(array, side->rows.address, side->reach)))
        return DEVICE_OK;
    if (!gpu->options.host)
        return REJECT("the %s %s %s", role_of(side), array->is_freed ? "is the freed" : "leaves",
                      name_region(NULL, array).text);
    report_stray(gpu, side, line);
    return call_reject_quietly(gpu, DEVICE_INVALID_VALUE);
}

/** A GPU cannot see where a host array ends, so the copy goes on. It stops there, though, to spare
 *  the sanitizer's own records. */
static uint64_t find_overrun(device *gpu, const party *side, ptx_position line)
{
    if (side->region || !gpu->options.host)
        return 0;
    uint64_t valid = gpu->options.host->valid_bytes(side->rows.address, side->reach);
    if (valid < side->reach)
        report_stray(gpu, side, line);
    return side->reach - valid;
}

device_status transfer_check(device *gpu, transfer *job, ptx_position line)
{
    party sides[2] = {party_of(gpu, job, true), party_of(gpu, job, false)};
    size_t count = job->is_fill ? 1 : 2;
    device_status status = DEVICE_OK;
    for (size_t i = 0; i < count && !status; i++)
        status = check_pointer(gpu, job, &sides[i]);
    for (size_t i = 0; i < count && !status; i++)
        status = check_region(gpu, &sides[i], line);
    if (!status && !job->is_fill) {
        job->to.overrun = find_overrun(gpu, &sides[0], line);
        job->from.overrun = find_overrun(gpu, &sides[1], line);
    }
    return status;
}

static uint64_t row_offset(const party *side, const transfer *job, uint64_t row)
{
    return row % job->size.height * side->rows.pitch +
           row / job->size.height * side->rows.slice_pitch;
}

static uint64_t valid_width(const party *side, uint64_t offset, uint64_t width)
{
    uint64_t valid = side->reach - side->rows.overrun;
    uint64_t left = offset < valid ? valid - offset : 0;
    return left < width ? left : width;
}

static void move_row(const transfer *job, const party *to, const party *from, uint64_t row)
{
    uint64_t target = to->rows.address + row_offset(to, job, row);
    uint64_t source = from->rows.address + row_offset(from, job, row);
    uint64_t width = valid_width(to, target - to->rows.address, job->size.width);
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
    for (uint64_t row = 0; row < job->size.height * job->size.depth; row++) {
        uint64_t start = first + row_offset(side, job, row);
        spans_append(&made.bytes, (span){start, start + job->size.width});
    }
    return made;
}

bool transfer_makes_host_wait(const device *gpu, const transfer *job)
{
    party to = party_of(gpu, job, true);
    party from = party_of(gpu, job, false);
    if (job->is_fill)
        return !job->is_async && !is_on_device(&to);
    if (!job->is_async)
        return !is_on_device(&to) || !is_on_device(&from);
    return !to.region || (is_on_host(&to) && is_on_host(&from)) ||
           (is_managed(&to) && job->direction == COPY_DEVICE_TO_HOST) ||
           (is_managed(&from) && job->direction == COPY_HOST_TO_DEVICE);
}

static void account(device *gpu, const transfer *job, const party sides[2], vector_clock *now)
{
    uint64_t bytes = job->size.width * job->size.height * job->size.depth;
    bool crosses = !job->is_fill && is_on_host(&sides[0]) != is_on_host(&sides[1]);
    if (crosses)
        *(is_on_host(&sides[0]) ? &gpu->counts.bytes_to_host : &gpu->counts.bytes_to_device) +=
            bytes;
    gpu->counts.async_copies += job->is_async && !job->is_fill;
    now->ms += TRANSFER_MS + (double)bytes * (crosses ? LINK_BYTE_MS : DEVICE_BYTE_MS);
}

void transfer_run(device *gpu, const transfer *job, stream_turn turn)
{
    party sides[2] = {party_of(gpu, job, true), party_of(gpu, job, false)};
    stream_checker_guard_registered(gpu->pending, false);
    for (uint64_t row = 0; row < job->size.height * job->size.depth; row++)
        move_row(job, &sides[0], &sides[1], row);
    stream_checker_guard_registered(gpu->pending, true);
    if (job->from.overrun)
        device_excuse(gpu, job->to.address);
    account(gpu, job, sides, turn.now);
    const region *source = sides[1].region;
    if (source && !is_on_device(&sides[0]) && sides[1].reach == job->size.width)
        unwritten_tail_check(gpu->findings, source, job->from.address - source->address,
                             job->size.width, turn.work.queued_at);

    for (size_t i = 0; i < 2; i++) {
        if (!sides[i].region)
            continue;
        footprint touched = footprint_of(job, &sides[i], turn.work);
        if (transfer_makes_host_wait(gpu, job)) {
            stream_checker_check(gpu->pending, &touched, turn.now);
            spans_clear(&touched.bytes);
        } else {
            stream_checker_add(gpu->pending, touched, turn.now);
        }
    }
}

void transfer_excuse(device *gpu, const transfer *job)
{
    device_excuse(gpu, job->to.address);
    device_excuse(gpu, job->from.address);
}
