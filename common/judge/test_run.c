#include "judge/test_run.h"

#include "judge/device_work.h"
#include "judge/test_record.h"
#include "os/files.h"
#include "os/machine.h"
#include "protocol/status.h"

#include <signal.h>

/** Each test limits itself. This many times its limit ends a run that is stuck between them. */
enum { WHOLE_RUN_FACTOR = 15 };
/** A host loop that waits for a kernel's result may never end without it. */
enum { SECONDS_WITHOUT_KERNELS = 2 };
/** What Criterion needs in order to start its workers. */
enum { OPEN_FILES = 64, SHARED_MEMORY = 1 << 20 };

/** The name of a result that stands for all the tests, when none could be judged by itself. */
static const char whole_run[] = "all";

/** The tests that are to run; NULL for all. */
static GStrv chosen_tests(const test_request *request)
{
    return strings_contain(&request->only, DEVICE_WORK_TEST) ? NULL : request->only;
}

static process_request tests_process(const installation *home, const test_request *request,
                                     const build_result *built, const run_limits *limits)
{
    process_request process = {.max_seconds = (double)limits->seconds * WHOLE_RUN_FACTOR,
                               .max_output = limits->output};
    STRINGS_ADD(&process.arguments, built->executable, "--quiet");
    strings_format(&process.arguments, "--jobs=%u", request->jobs ? request->jobs : 1);
    if (chosen_tests(request)) {
        g_autofree char *names = g_strjoinv("|", request->only);
        strings_format(&process.arguments, "--filter=*/@(%s)", names);
    }
    // These would change which tests run, or make Criterion take itself for another's worker.
    STRINGS_ADD(&process.environment, "BXFI_MAP", "CRITERION_TEST_PATTERN", "CRITERION_FAIL_FAST",
                "CRITERION_OUTPUTS", "CRITERION_ALWAYS_SUCCEED");
    strings_format(&process.environment, TEST_SECONDS_VARIABLE "=%ju", limits->seconds);
    strings_format(&process.environment, TEST_OUTPUT_VARIABLE "=%ju", limits->output);
    if (request->target.device == DEVICE_SIM) {
        run_on_simulator(home, built, limits, &process);
        strings_format(&process.environment, "ASAN_OPTIONS=hard_rss_limit_mb=%ju",
                       (limits->host_memory + (1 << 20) - 1) >> 20);
    }
    return process;
}

static void add_broken_run(test_run *run, const process_result *ended, const run_limits *limits)
{
    test_result *test = test_run_add(run, whole_run, TEST_FAILED);
    if (run_note_limit(&test->findings, ended->ending, limits))
        test->outcome = TEST_UNJUDGED;
    else
        STRINGS_ADD(&test->messages, "The program ended before the tests could report.");
    test->output = *ended->output ? g_strndup(ended->output, TEST_OUTPUT_KEPT) : NULL;
    test->signal = ended->ending == PROCESS_SIGNALLED ? ended->code : 0;
}

/** Checks that the machine is not why a test did not pass. */
static bool machine_let_run(const build_result *built, const test_result *test, const char *folder,
                            const run_limits *limits, failure *why)
{
    // A test sets its own limits on time and output, unless a lower one is in force.
    if ((test->signal == SIGXFSZ &&
         !machine_allows(RLIMIT_FSIZE, limits->output, "the tests", why)) ||
        (test->signal == SIGXCPU && !machine_allows(RLIMIT_CPU, limits->seconds, "the tests", why)))
        return false;
    if (test->signal == SIGKILL && !run_was_spared(built, "a test", SIGKILL, why))
        return false;
    // A test whose record could not be written looks like one that never reached its end. Criterion
    // keeps a socket in /tmp, whatever TMPDIR says.
    return machine_has_room(folder, ROOM_FOR_A_REPORT, why) &&
           (strcmp(test->name, whole_run) != 0 ||
            machine_has_room("/tmp", ROOM_FOR_A_REPORT, why)) &&
           machine_has_room("/dev/shm", SHARED_MEMORY, why) &&
           machine_allows(RLIMIT_NOFILE, OPEN_FILES, "the tests", why);
}

static bool run_tests(const installation *home, const test_request *request,
                      const build_result *built, bool skips_kernels, test_run *run, failure *why)
{
    g_auto(scratch_folder) folder = folder_make_scratch(home->scratch, why);
    if (!folder)
        return false;
    run_limits limits = run_limits_or(request->limits, test_limits);
    if (skips_kernels)
        limits.seconds = MIN(limits.seconds, SECONDS_WITHOUT_KERNELS);
    g_auto(process_request) process = tests_process(home, request, built, &limits);
    process.folder = folder;
    g_autofree char *token = g_uuid_string_random();
    strings_format(&process.environment, TEST_TOKEN_VARIABLE "=%s", token);
    strings_format(&process.environment, SKIP_KERNELS_VARIABLE "=%d", skips_kernels);
    if (skips_kernels)
        STRINGS_ADD(&process.arguments, "--fail-fast");

    g_auto(process_result) ended = {0};
    if (!process_run(&process, &ended, why))
        return false;
    g_autoptr(json_t) results = test_record_load(folder, token);
    GStrv chosen = chosen_tests(request);
    if (results)
        test_record_judge(run, results, folder, chosen, &limits);
    else
        add_broken_run(run, &ended, &limits);
    for (const test_result *test = run->tests; test < run->tests + run->count; test++)
        if (test->outcome != TEST_PASSED && !machine_let_run(built, test, folder, &limits, why))
            return false;
    if (results && !chosen)
        device_work_judge(run, request->chapter, results, request->target.device);
    return !chosen || run->count ||
           fail(why, STATUS_USAGE, "%s has no test named %s", request->chapter->id, *chosen);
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
                                   const build_result *built, test_run *run, failure *why)
{
    if (request->target.device != DEVICE_SIM || judge(run, DEVICE_SIM) != STATUS_OK ||
        chosen_tests(request) || !device_work_needs_kernel(request->chapter))
        return true;
    g_auto(test_run) without = {0};
    if (!run_tests(home, request, built, true, &without, why))
        return false;
    const test_result *work = test_run_find(&without, DEVICE_WORK_TEST);
    if (work &&
        test_run_count(&without, TEST_PASSED) + (work->outcome != TEST_PASSED) == run->count) {
        test_result *claim = &run->tests[run->count - 1];
        claim->outcome = TEST_FAILED;
        STRINGS_ADD(&claim->messages, "The answers do not come from a kernel: the tests pass "
                                      "even when every launch does nothing.");
    }
    return true;
}

bool test_chapter(const installation *home, const test_request *request, test_run *run,
                  failure *why)
{
    *run = (test_run){.status = STATUS_UNJUDGED};
    g_auto(build_request) build = {.target = request->target,
                                   .chapter = request->chapter,
                                   .with_tests = true,
                                   .object = request->object};
    STRINGS_ADD(&build.sources, request->object ? NULL : request->source);
    g_auto(build_result) built = {0};
    if (!run_is_possible(request->target.device, why) ||
        !toolchain_build(home, &build, &built, why))
        return false;
    if (built.executable && (!run_tests(home, request, &built, false, run, why) ||
                             !require_useful_kernels(home, request, &built, run, why))) {
        test_run_clear(run);
        return false;
    }
    if (built.refusals.count) {
        test_run_add(run, whole_run, TEST_UNJUDGED)->findings = built.refusals;
        built.refusals = (finding_list){0};
    }
    run->build_messages = g_steal_pointer(&built.messages);
    run->compiled = built.compiled;
    run->status = judge(run, request->target.device);
    return true;
}
