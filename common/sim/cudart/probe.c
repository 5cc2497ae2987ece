#include "lesson/probe.h"

#include "lesson/lesson.h"
#include "sim/device/schedule.h"

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/** The counts of two stretches of a run, as one. */
static probe_counts combined(probe_counts earlier, probe_counts later)
{
#define ADD(name) .name = earlier.name + later.name,
    probe_counts sum = {PROBE_COUNTS(ADD)};
#undef ADD
    sum.busy_threads = larger(earlier.busy_threads, later.busy_threads);
    sum.busy_blocks = larger(earlier.busy_blocks, later.busy_blocks);
    sum.busy_block_threads = larger(earlier.busy_block_threads, later.busy_block_threads);
    sum.widest_access = larger(earlier.widest_access, later.widest_access);
    sum.dynamic_shared_bytes = larger(earlier.dynamic_shared_bytes, later.dynamic_shared_bytes);
    sum.live_allocations = later.live_allocations;
    return sum;
}

bool probe_available(void)
{
    return true;
}

probe_counts probe_read(void)
{
    HOLD_DEVICE(gpu, NULL);
    return gpu->counts;
}

probe_counts probe_read_total(void)
{
    HOLD_DEVICE(gpu, NULL);
    probe_counts total = combined(gpu->earlier_counts, gpu->counts);
    total.streams_used = 0;
    for (size_t i = 0; i < gpu->schedule->stream_count; i++)
        total.streams_used += gpu->schedule->streams[i]->has_worked;
    return total;
}

void probe_reset(void)
{
    HOLD_DEVICE(gpu, NULL);
    gpu->earlier_counts = probe_read_total();
    gpu->counts = (probe_counts){.live_allocations = gpu->counts.live_allocations};
    gpu->kernel_ms = 0;
    for (size_t i = 0; i < gpu->schedule->stream_count; i++)
        gpu->schedule->streams[i]->is_counted = false;
}

double probe_host_ms(void)
{
    HOLD_DEVICE(gpu, NULL);
    return gpu->schedule->host.ms;
}

double lesson_now_ms(void)
{
    return probe_host_ms();
}

double probe_kernel_ms(void)
{
    HOLD_DEVICE(gpu, NULL);
    return gpu->kernel_ms;
}

bool probe_device_idle(void)
{
    HOLD_DEVICE(gpu, NULL);
    return host_has_waited(gpu);
}

size_t probe_error_count(void)
{
    HOLD_DEVICE(gpu, NULL);
    return finding_list_count(reporter_findings(gpu->findings), FINDING_ERROR);
}

const char *probe_error_message(size_t index)
{
    HOLD_DEVICE(gpu, NULL);
    const finding_list *all = reporter_findings(gpu->findings);
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i]->severity == FINDING_ERROR && index-- == 0)
            return all->items[i]->message;
    return "";
}
