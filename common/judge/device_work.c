#include "judge/device_work.h"

#include "base/prose.h"
#include "protocol/counts.h"

bool device_work_needs_kernel(const chapter *lesson)
{
    for (size_t i = 0; i < lesson->device_work_count; i++) {
        const probe_count_info *count = probe_count_named(lesson->device_work[i].name);
        if (count && count->needs_kernel)
            return true;
    }
    return false;
}

static void check_count(GStrv *shortfalls, least_count needed, const json_t *results)
{
    json_int_t most = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *counts = json_object_get(json_array_get(results, i), "counts");
        most = MAX(most, json_integer_value(json_object_get(counts, needed.name)));
    }
    const probe_count_info *count = probe_count_named(needed.name);
    if ((uint64_t)most < needed.least)
        strings_format(shortfalls, "The number of %s must reach %s, but was %s.",
                       count ? count->meaning : needed.name, prose_count(needed.least).text,
                       prose_count((uint64_t)most).text);
}

void device_work_judge(test_run *run, const chapter *lesson, const json_t *results,
                       device_kind device)
{
    if (lesson->device_work_count == 0)
        return;
    bool others_passed = test_run_count(run, TEST_PASSED) == run->count;
    test_result *test = test_run_add(run, DEVICE_WORK_TEST, TEST_SKIPPED);
    g_auto(GStrv) shortfalls = NULL;
    for (size_t i = 0; i < lesson->device_work_count; i++)
        check_count(&shortfalls, lesson->device_work[i], results);
    if (device == DEVICE_GPU) {
        STRINGS_ADD(&test->messages, "Only the simulator can check this.");
    } else if (!shortfalls) {
        test->outcome = TEST_PASSED;
    } else if (!others_passed) {
        // A test that fails may stop before its large inputs, through no dodge of the student's.
        STRINGS_ADD(&test->messages, "This is checked once the other tests pass.");
    } else {
        test->outcome = TEST_FAILED;
        test->messages = g_steal_pointer(&shortfalls);
        STRINGS_ADD(&test->messages, "Fix the bug, but keep the work on the device in the form "
                                     "that the chapter's task describes.");
    }
}
