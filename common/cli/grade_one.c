#include "cli/grade_one.h"

#include "grade/mark.h"
#include "grade/screen.h"

#include <sys/prctl.h>
#include <unistd.h>

const option_spec job_limit_options[] = {
    {"max-seconds", 0, "N", "processor time for one file, compiling included (120)"},
    {"max-memory", 0, "BYTES", "memory for one file, in all its processes (1G)"},
    {"max-processes", 0, "N", "processes and threads for one file (64)"},
    {0},
};

bool grade_limits(const invocation *call, job_limits *limits, failure *why)
{
    *limits = (job_limits){.seconds = 120, .memory = 1U << 30, .processes = 64};
    return option_number(call, "max-seconds", &limits->seconds, why) &&
           option_number(call, "max-memory", &limits->memory, why) &&
           option_number(call, "max-processes", &limits->processes, why);
}

static json_t *test_file(const invocation *call, const chapter *lesson, failure *why)
{
    installation home = call->home;
    home.shared_cache = call->operands[2];
    test_request request = {.chapter = lesson, .source = call->operands[1]};
    g_auto(build_request) build = {.chapter = lesson, .with_tests = true};
    g_auto(build_result) built = {0};
    g_auto(GStrv) concerns = NULL;
    g_auto(test_run) run = {0};
    STRINGS_ADD(&build.sources, request.source);
    // The program is in the cache once it is screened, so the tests compile nothing.
    if (!toolchain_build(&home, &build, &built, why) ||
        (built.executable && !screen_object(built.first_object, lesson, &concerns, why)) ||
        !test_chapter(&home, &request, &run, why))
        return NULL;
    if (run.status != STATUS_OK || !concerns)
        return mark_from_run(&run);
    g_autofree char *all = g_strjoinv(", ", concerns);
    return mark_new(MARK_SUSPECT,
                    "the tests report a pass, but the file %s. That could forge a "
                    "result, and no exercise needs it",
                    all);
}

static exit_status run(const invocation *call, failure *why)
{
    // The student's code runs as the same user. This keeps it out of our memory and our output.
    prctl(PR_SET_DUMPABLE, 0);

    watchdog guard = {.counts_files = getpid() == 1};
    const chapter *lesson = catalogue_find(&call->chapters, call->operands[0], why);
    if (!lesson || !grade_limits(call, &guard.limits, why) || !watchdog_start(&guard, why))
        return why->status;
    json_t *mark = test_file(call, lesson, why);
    watchdog_stop(&guard);

    if (guard.breach) {
        failure_clear(why);
        json_decref(mark);
        mark = mark_new(MARK_STOPPED, "%s", guard.breach);
        free(guard.breach);
    }
    if (!mark)
        return why->status;
    g_autoptr(json_t) reply =
        json_pack("{s:o, s:I}", "mark", mark, "peak_bytes", (json_int_t)guard.peak_bytes);
    json_dumpf(reply, stdout, 0);
    return STATUS_OK;
}

const command command_grade_one = {
    .name = "grade-one",
    .operands = "CHAPTER FILE CACHE",
    .summary = "test one file within limits and print its mark",
    .description = "This is the job that `pitfalls grade` runs inside its sandbox.",
    .options = {job_limit_options},
    .min_operands = 3,
    .max_operands = 3,
    .hidden = true,
    .run = run,
};
