#include "sim/device/tally.h"

#include "base/text.h"
#include "sim/device/parts.h"

struct tally {
    probe_counts earlier;
    uint64_t period;
    uint64_t streams_ever_used;
    double kernel_ms;
};

struct tally *tally_create(void)
{
    struct tally *self = allocate(1, sizeof *self);
    self->period = 1;
    return self;
}

void tally_kernel_ms(device *gpu, double ms)
{
    gpu->tally->kernel_ms += ms;
}

void tally_stream(device *gpu, uint64_t *period)
{
    gpu->tally->streams_ever_used += *period == 0;
    gpu->counts.streams_used += *period != gpu->tally->period;
    *period = gpu->tally->period;
}

probe_counts device_counts(const device *gpu)
{
    return gpu->counts;
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

probe_counts device_total_counts(const device *gpu)
{
    probe_counts earlier = gpu->tally->earlier;
    probe_counts later = gpu->counts;
#define ADD(name) .name = earlier.name + later.name,
    probe_counts sum = {PROBE_COUNTS(ADD)};
#undef ADD
    sum.busy_threads = larger(earlier.busy_threads, later.busy_threads);
    sum.busy_blocks = larger(earlier.busy_blocks, later.busy_blocks);
    sum.busy_block_threads = larger(earlier.busy_block_threads, later.busy_block_threads);
    sum.widest_access = larger(earlier.widest_access, later.widest_access);
    sum.dynamic_shared_bytes = larger(earlier.dynamic_shared_bytes, later.dynamic_shared_bytes);
    sum.live_allocations = later.live_allocations;
    sum.streams_used = gpu->tally->streams_ever_used;
    return sum;
}

double device_kernel_ms(const device *gpu)
{
    return gpu->tally->kernel_ms;
}

void device_reset_counts(device *gpu)
{
    gpu->tally->earlier = device_total_counts(gpu);
    gpu->tally->period++;
    gpu->tally->kernel_ms = 0;
    gpu->counts = (probe_counts){.live_allocations = gpu->counts.live_allocations};
}
