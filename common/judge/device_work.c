#include "judge/device_work.h"

#include "base/prose.h"
#include "base/text.h"
#include "lesson/probe_counts.h"

#include <string.h>

static const struct {
    const char *count;
    const char *meaning;
} meanings[] = {
    {"launches", "kernel launches"},
    {"blocks", "blocks launched"},
    {"threads", "threads launched"},
    {"busy_threads", "threads of one launch that read or write global memory"},
    {"busy_blocks", "blocks of one launch that read or write global memory"},
    {"busy_block_threads", "threads of one block that read or write global memory"},
    {"instructions", "instructions run by warps"},
    {"bytes_read", "bytes that kernels read from global memory"},
    {"bytes_written", "bytes that kernels write to global memory"},
    {"widest_access", "bytes that a thread moves in one access"},
    {"global_requests", "accesses to global memory"},
    {"sectors", "sectors of global memory touched"},
    {"ideal_sectors", "sectors of global memory needed"},
    {"shared_requests", "accesses to shared memory"},
    {"bank_conflicts", "bank conflicts"},
    {"dynamic_shared_bytes", "bytes of shared memory given at a launch"},
    {"atomics", "atomic updates"},
    {"barriers", "barriers that blocks pass"},
    {"warp_exchanges", "shuffles and votes"},
    {"allocations", "device and pinned allocations"},
    {"pitched_allocations", "pitched allocations"},
    {"live_allocations", "allocations in use"},
    {"bytes_to_device", "bytes copied to the device"},
    {"bytes_to_host", "bytes copied to the host"},
    {"async_copies", "asynchronous copies"},
    {"streams_used", "streams that are given work"},
    {"host_waits", "calls that wait for the device"},
};
_Static_assert(COUNT_OF(meanings) == sizeof(probe_counts) / sizeof(uint64_t),
               "every count of the probe has a meaning");

bool device_work_needs_kernel(const json_t *required)
{
    static const char *const of_kernels[] = {
        "launches",           "threads",    "busy_threads",  "busy_blocks",
        "busy_block_threads", "bytes_read", "bytes_written", "shared_requests"};
    for (size_t i = 0; i < COUNT_OF(of_kernels); i++)
        if (json_object_get(required, of_kernels[i]))
            return true;
    return false;
}

const char *device_work_meaning(const char *count)
{
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (strcmp(meanings[i].count, count) == 0)
            return meanings[i].meaning;
    return NULL;
}

static uint64_t highest(const json_t *counted, const char *count)
{
    json_int_t most = 0;
    for (size_t i = 0; i < json_array_size(counted); i++) {
        json_int_t value = json_integer_value(json_object_get(json_array_get(counted, i), count));
        most = value > most ? value : most;
    }
    return (uint64_t)most;
}

static void list_shortfalls(GStrv *messages, const json_t *required, const json_t *counted)
{
    const char *count = NULL;
    json_t *least = NULL;
    json_object_foreach ((json_t *)required, count, least) {
        uint64_t needed = (uint64_t)json_integer_value(least);
        uint64_t reached = highest(counted, count);
        const char *meaning = device_work_meaning(count);
        if (reached < needed)
            strings_format(messages, "The number of %s must reach %s, but was %s.",
                           meaning ? meaning : count, prose_count(needed).text,
                           prose_count(reached).text);
    }
}

test_result device_work_judge(const json_t *required, const json_t *counted, bool others_passed,
                              device_kind device)
{
    test_result test = {.name = g_strdup("device_work"), .outcome = TEST_SKIPPED};
    if (device == DEVICE_GPU) {
        STRINGS_ADD(&test.messages, "Only the simulator can check this.");
        return test;
    }
    list_shortfalls(&test.messages, required, counted);
    if (strings_count(test.messages) == 0) {
        test.outcome = TEST_PASSED;
    } else if (!others_passed) {
        // A test that fails may stop before its large inputs, through no dodge of the student's.
        strings_clear(&test.messages);
        STRINGS_ADD(&test.messages, "This is checked once the other tests pass.");
    } else {
        test.outcome = TEST_FAILED;
        STRINGS_ADD(&test.messages, "Fix the bug, but keep the work on the device in the form "
                                    "that the chapter's task describes.");
    }
    return test;
}
