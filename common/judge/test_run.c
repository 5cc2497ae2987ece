#include "judge/test_run.h"

#include "base/text.h"
#include "judge/device_work.h"
#include "judge/test_record.h"
#include "os/digest.h"
#include "os/files.h"
#include "toolchain/build_errors.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/** Each test limits itself. This many times a test's limit ends a run that is stuck between them.
 */
enum { WHOLE_RUN_FACTOR = 15 };
/** A host loop that waits for a kernel's result may never end without it. */
enum { SECONDS_WITHOUT_KERNELS = 2 };

const run_limits test_limits = {
    .seconds = 20,
    .instructions = 32 << 20,
    .memory = (uint64_t)16 << 30,
    .host_memory = (uint64_t)2 << 30,
    .output = 4 << 20,
};

static void set_environment(const installation *home, process_request *process,
                            const run_limits *limits, device_kind device)
{
    GStrv *environment = &process->environment;
    // These would change which tests run, or make Criterion take itself for another's worker.
    STRINGS_ADD(environment, "BXFI_MAP", "CRITERION_TEST_PATTERN", "CRITERION_FAIL_FAST",
                "CRITERION_OUTPUTS", "CRITERION_ALWAYS_SUCCEED");
    strings_format(environment, "PITFALLS_TEST_SECONDS=%" PRIu64, limits->seconds);
    strings_format(environment, "PITFALLS_TEST_OUTPUT=%" PRIu64, limits->output);
    if (device == DEVICE_SIM) {
        run_limits_apply(home, limits, process);
        strings_format(environment, "ASAN_OPTIONS=hard_rss_limit_mb=%" PRIu64,
                       (limits->host_memory + (1 << 20) - 1) >> 20);
    }
}

/** Stands for all the tests when none of them could be judged by itself. */
static test_result *add_whole_run(test_run *run, test_outcome outcome)
{
    APPEND(run->tests, run->count, (test_result){.name = g_strdup("all"), .outcome = outcome});
    return &run->tests[run->count - 1];
}

static void add_broken_run(test_run *run, const process_result *ended, const run_limits *limits)
{
    finding *limit = run_limit_finding(ended->ending, limits);
    test_result *test = add_whole_run(run, limit ? TEST_UNJUDGED : TEST_FAILED);
    if (limit)
        finding_list_add(&test->findings, limit);
    else
        STRINGS_ADD(&test->messages, "The program ended before the tests could report.");
    test->output = *ended->output ? text_format("%.2000s", ended->output) : NULL;
}

static bool run_tests(const installation *home, const test_request *request, const char *executable,
                      bool skips_kernels, test_run *run, failure *why)
{
    char *folder = folder_make_scratch(home->scratch, why);
    if (!folder)
        return false;
    run_limits limits = run_limits_or(request->limits, test_limits);
    if (skips_kernels && limits.seconds > SECONDS_WITHOUT_KERNELS)
        limits.seconds = SECONDS_WITHOUT_KERNELS;
    process_request process = {.folder = folder,
                               .max_seconds = (double)limits.seconds * WHOLE_RUN_FACTOR,
                               .max_output = limits.output};
    STRINGS_ADD(&process.arguments, executable, "--quiet");
    strings_format(&process.arguments, "--jobs=%u", request->jobs ? request->jobs : 1);
    set_environment(home, &process, &limits, request->target.device);
    strings_format(&process.environment, "PITFALLS_SKIP_KERNELS=%d", skips_kernels);
    if (skips_kernels)
        STRINGS_ADD(&process.arguments, "--fail-fast");
    digest secret = {0};
    (void)!getentropy(&secret, sizeof secret);
    digest_text token = digest_finish(&secret);
    strings_format(&process.environment, "PITFALLS_TEST_TOKEN=%s", token.hex);

    process_result ended;
    bool ran = process_run(&process, &ended, why);
    if (ran && !test_record_read(run, folder, token.hex, request, &limits))
        add_broken_run(run, &ended, &limits);
    process_result_clear(&ended);
    process_request_clear(&process);
    folder_remove(folder);
    free(folder);
    return ran;
}

static exit_status judge(const test_run *run, device_kind device)
{
    if (run->count == 0)
        return STATUS_USAGE;
    if (test_run_count(run, TEST_FAILED))
        return STATUS_FAILED;
    // Only a GPU has a reason to skip a test.
    size_t excused = device == DEVICE_GPU ? test_run_count(run, TEST_SKIPPED) : 0;
    size_t passed = test_run_count(run, TEST_PASSED);
    return passed && passed + excused == run->count ? STATUS_OK : STATUS_UNJUDGED;
}

/** Counts alone would accept a kernel that is only for show, beside answers from the host. So tests
 *  that pass are run again with launches that do nothing, and one of them must then fail. */
static bool require_useful_kernels(const installation *home, const test_request *request,
                                   const char *executable, test_run *run, failure *why)
{
    if (request->target.device != DEVICE_SIM || judge(run, DEVICE_SIM) != STATUS_OK ||
        !device_work_needs_kernel(json_object_get(request->chapter->metadata, "device_work")))
        return true;
    test_run without = {0};
    bool ran = run_tests(home, request, executable, true, &without, why);
    const test_result *work = test_run_find(&without, "device_work");
    if (ran && work &&
        test_run_count(&without, TEST_PASSED) + (work->outcome != TEST_PASSED) == run->count) {
        test_result *verdict = &run->tests[work - without.tests];
        verdict->outcome = TEST_FAILED;
        STRINGS_ADD(&verdict->messages, "The answers do not come from a kernel: the tests pass "
                                        "even when every launch does nothing.");
    }
    test_run_clear(&without);
    return ran;
}

bool test_chapter(const installation *home, const test_request *request, test_run *run,
                  failure *why)
{
    *run = (test_run){.status = STATUS_UNJUDGED};
    build_request build = {
        .target = request->target, .chapter = request->chapter, .with_tests = true};
    STRINGS_ADD(&build.sources, request->source);
    build_result built;
    bool tried =
        toolchain_build(home, &build, &built, why) &&
        (!built.executable || (run_tests(home, request, built.executable, false, run, why) &&
                               require_useful_kernels(home, request, built.executable, run, why)));
    if (tried) {
        if (built.refusals.count) {
            add_whole_run(run, TEST_UNJUDGED)->findings = built.refusals;
            built.refusals = (finding_list){0};
        }
        run->build_messages = g_strdup(built.messages);
        run->compiled = built.compiled;
        run->status = judge(run, request->target.device);
    }
    build_result_clear(&built);
    build_request_clear(&build);
    return tried;
}

const test_result *test_run_find(const test_run *run, const char *name)
{
    for (size_t i = 0; i < run->count; i++)
        if (strcmp(run->tests[i].name, name) == 0)
            return &run->tests[i];
    return NULL;
}

size_t test_run_count(const test_run *run, test_outcome outcome)
{
    size_t count = 0;
    for (size_t i = 0; i < run->count; i++)
        count += run->tests[i].outcome == outcome;
    return count;
}

const char *test_result_reason(const test_result *test)
{
    for (size_t i = 0; i < test->findings.count; i++)
        if (test->findings.items[i]->severity != FINDING_NOTE)
            return test->findings.items[i]->message;
    return strings_count(test->messages) ? test->messages[0] : "it did not pass";
}

static char *first_error(const char *messages)
{
    char *line = build_errors_first(messages);
    char *reason = text_format("it does not compile: %s", line);
    free(line);
    return reason;
}

char *test_run_reason(const test_run *run)
{
    static const test_outcome worst_first[] = {TEST_FAILED, TEST_UNJUDGED, TEST_SKIPPED};
    if (run->status == STATUS_OK)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(worst_first); i++)
        for (const test_result *test = run->tests; test < run->tests + run->count; test++)
            if (test->outcome == worst_first[i])
                return text_format("%s: %s", test->name, test_result_reason(test));
    return first_error(run->build_messages ? run->build_messages : "");
}

void test_run_clear(test_run *run)
{
    for (size_t i = 0; i < run->count; i++) {
        free(run->tests[i].name);
        free(run->tests[i].output);
        strings_clear(&run->tests[i].messages);
        finding_list_clear(&run->tests[i].findings);
    }
    free(run->tests);
    free(run->build_messages);
    *run = (test_run){.status = STATUS_UNJUDGED};
}
