#include "cli/grade.h"

#include "grade/mark.h"
#include "grade/screen.h"

#include <stdlib.h>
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

/** The program is then in the cache, so the tests that follow compile nothing. */
static bool build_and_screen(const installation *home, const test_request *request, GStrv *concerns,
                             failure *why)
{
    build_request build = {.chapter = request->chapter, .with_tests = true};
    STRINGS_ADD(&build.sources, request->source);
    build_result built;
    bool screened =
        toolchain_build(home, &build, &built, why) &&
        (!built.executable || screen_object(built.first_object, request->chapter, concerns, why));
    build_result_clear(&built);
    build_request_clear(&build);
    return screened;
}

static json_t *suspect_mark(const GStrv *concerns)
{
    char *all = strings_join(concerns, ", ");
    json_t *mark = mark_new(MARK_SUSPECT,
                            "the tests report a pass, but the file %s. That could forge a "
                            "result, and no exercise needs it",
                            all);
    free(all);
    return mark;
}

static json_t *test_file(const invocation *call, const chapter *lesson, failure *why)
{
    installation home = call->home;
    home.shared_cache = call->operands[2];
    test_request request = {.chapter = lesson, .source = call->operands[1]};
    GStrv concerns = NULL;
    test_run run = {0};
    json_t *mark = NULL;
    if (build_and_screen(&home, &request, &concerns, why) &&
        test_chapter(&home, &request, &run, why))
        mark = run.status == STATUS_OK && strings_count(concerns) ? suspect_mark(&concerns)
                                                                  : mark_from_run(&run);
    test_run_clear(&run);
    strings_clear(&concerns);
    return mark;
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
    json_t *reply =
        json_pack("{s:o, s:I}", "mark", mark, "peak_bytes", (json_int_t)guard.peak_bytes);
    json_dumpf(reply, stdout, 0);
    json_decref(reply);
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
