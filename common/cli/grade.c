/** @file
 *  `pitfalls grade`: a class's marks. And `grade-one`, the job that it runs for each file. */
#include "cli/subject.h"
#include "cli/terminal.h"
#include "grade/gradebook.h"
#include "grade/grading.h"
#include "grade/mark.h"
#include "grade/screen.h"
#include "grade/submission.h"
#include "os/parallel.h"

#include <errno.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { MAX_JOBS = 1024 };

static const option_spec options[] = {
    {"csv", 0, "FILE", "write a row of scores for each submission"},
    {"json", 0, "FILE", "write the scores with the reason for each failure"},
    {"gradescope", 0, "FILE", "write one submission's results.json for Gradescope"},
    {"chapters", 0, "LIST", "grade only these, such as 1-5,8,10-stencil-edges"},
    {"jobs", 'j', "N", "test this many files at once (one for each core)"},
    {"ledger", 0, "DIR", "keep the files and their marks here, not in the cache"},
    {"fresh", 0, NULL, "test again what an earlier run has marked"},
    {"trust", 0, "NAME", "count this submission's suspect passes, once you have read them"},
    {"no-sandbox", 0, NULL, "go on without a sandbox, trusting the students' code"},
    {"user", 0, "NAME", "run the students' code as this user (needs root)"},
    {0},
};

static const option_spec job_options[] = {
    {"max-seconds", 0, "N", "processor time for one file, compiling included (120)"},
    {"max-memory", 0, "BYTES", "memory for one file, in all its processes (1G)"},
    {"max-processes", 0, "N", "processes and threads for one file (64)"},
    {0},
};

static bool read_limits(const invocation *call, job_limits *limits, failure *why)
{
    *limits = (job_limits){.seconds = 120, .memory = 1U << 30, .processes = 64};
    return option_number(call, "max-seconds", &limits->seconds, why) &&
           option_number(call, "max-memory", &limits->memory, why) &&
           option_number(call, "max-processes", &limits->processes, why);
}

/** Chooses one chapter, or a range of numbers such as 1-5. */
static bool choose_item(const catalogue *chapters, char *item, bool *chosen, failure *why)
{
    char *dash = item[strspn(item, "0123456789-")] == '\0' ? strchr(item, '-') : NULL;
    if (dash)
        *dash = '\0';
    const chapter *first = catalogue_find(chapters, item, why);
    const chapter *last = dash ? catalogue_find(chapters, dash + 1, why) : first;
    if (!first || !last)
        return false;
    if (last < first)
        return fail(why, STATUS_USAGE, "the range %s-%s runs backwards", item, dash + 1);
    for (; first <= last; first++)
        chosen[first - chapters->chapters] = true;
    return true;
}

static bool choose_chapters(const invocation *call, bool *chosen, failure *why)
{
    const char *list = option_value(call, "chapters");
    if (!list) {
        memset(chosen, true, call->chapters.count);
        return true;
    }
    g_auto(GStrv) items = NULL;
    strings_split(&items, list, ", ");
    for (char **item = items; item && *item; item++)
        if (!choose_item(&call->chapters, *item, chosen, why))
            return false;
    return (items && *items) || fail(why, STATUS_USAGE, "--chapters names no chapter");
}

/** A wrong path is better reported before an hour of grading than after it. */
static bool check_outputs(const invocation *call, failure *why)
{
    if (option_value(call, "gradescope") && call->operands[1])
        return fail(why, STATUS_USAGE, "--gradescope takes one submission");
    for (size_t i = 0; i < GRADEBOOK_FORMATS && !why->message; i++) {
        const char *path = option_value(call, gradebook_formats[i].name);
        if (!path)
            continue;
        g_autofree char *folder = g_path_get_dirname(path);
        if (folder_exists(path) || submission_archive_suffix(path))
            fail(why, STATUS_USAGE, "--%s needs a file to write, but %s looks like a submission",
                 gradebook_formats[i].name, path);
        else if (access(access(path, F_OK) == 0 ? path : folder, W_OK) != 0)
            fail(why, STATUS_USAGE, "cannot write %s: %s", path, strerror(errno));
    }
    return !why->message;
}

static void show_progress(size_t done, size_t total)
{
    enum { STEP_IN_A_LOG = 100 };
    if (isatty(STDERR_FILENO))
        terminal_progress("Tested %zu of %zu distinct files", done, total);
    else if (done > 0 && done % STEP_IN_A_LOG == 0)
        fprintf(stderr, "Tested %zu of %zu distinct files\n", done, total);
}

/** Prints a submission's score, and whatever about it needs the instructor. */
static exit_status print_row(json_t *row)
{
    printf("%3lld/%lld  %s\n", json_integer_value(json_object_get(row, "score")),
           json_integer_value(json_object_get(row, "max_score")), json_text(row, "submission"));
    const char *problem = json_text(row, "problem");
    if (problem) {
        terminal_print(stdout, TONE_CAUTION, "        unreadable: %s\n", problem);
        return STATUS_FAILED;
    }
    exit_status status = STATUS_OK;
    const char *id;
    json_t *mark;
    json_object_foreach (json_object_get(row, "chapters"), id, mark) {
        mark_outcome outcome = mark_outcome_of(mark);
        if (outcome < MARK_AMBIGUOUS)
            continue;
        terminal_print(stdout, TONE_CAUTION, "        %s, %s: %s\n", id, json_text(mark, "outcome"),
                       mark_reason(mark));
        if (status != STATUS_UNJUDGED)
            status = outcome == MARK_NOT_GRADED ? STATUS_UNJUDGED : STATUS_FAILED;
    }
    return status;
}

/** Writes the rows in every format asked for, from `first` on. */
static exit_status write_rows(const invocation *call, grading *class, size_t first, failure *why)
{
    FILE *files[GRADEBOOK_FORMATS] = {0};
    for (size_t i = first; i < GRADEBOOK_FORMATS; i++) {
        const char *path = option_value(call, gradebook_formats[i].name);
        files[i] = path ? fopen(path, "w") : NULL;
        if (path && !files[i])
            fail(why, STATUS_UNJUDGED, "cannot write %s: %s", path, strerror(errno));
    }
    exit_status worst = STATUS_OK;
    size_t written = 0;
    for (json_t *row; (row = grading_next_row(class)); written++) {
        for (size_t i = first; i < GRADEBOOK_FORMATS; i++)
            if (files[i])
                gradebook_formats[i].write_row(files[i], row, written == 0);
        exit_status status = print_row(row);
        worst = MAX(worst, status);
        json_decref(row);
    }
    for (size_t i = first; i < GRADEBOOK_FORMATS; i++) {
        if (!files[i])
            continue;
        fputs(gradebook_formats[i].ending, files[i]);
        bool broken = ferror(files[i]);
        if (fclose(files[i]) != 0 || broken)
            fail(why, STATUS_UNJUDGED, "cannot write %s: %s",
                 option_value(call, gradebook_formats[i].name), strerror(errno));
    }
    return worst;
}

static void print_summary(const invocation *call, const grading *class, double seconds,
                          exit_status status)
{
    uint64_t peak = 0;
    for (guint i = 0; i < class->untested->len; i++)
        peak = MAX(peak, ((graded_file *)class->untested->pdata[i])->peak_bytes);
    guint distinct = g_hash_table_size(class->files);
    printf("\nSubmissions: %u, in %.1f s. Files: %zu, distinct: %u, marked earlier: %u, "
           "tested: %u.\n",
           g_strv_length(class->names), seconds, class->file_count, distinct,
           distinct - class->untested->len, class->untested->len);
    if (peak > 0)
        printf("The largest job took %ju MiB.\n", peak >> 20);

    if (status != STATUS_OK)
        terminal_next(stdout, "see to what is noted above, which scored 0, and grade again; only "
                              "what has changed is tested");
    else if (option_value(call, "json"))
        terminal_next(stdout, "read the reasons for failures in %s", option_value(call, "json"));
    else
        terminal_next(stdout, "add --csv FILE for a gradebook, or --json FILE for the reasons");
}

static exit_status grade(const invocation *call, const grading_request *request, failure *why)
{
    double start = process_clock();
    g_auto(grading) class = {0};
    exit_status status = STATUS_UNJUDGED;
    bool gathered = grading_gather(&class, request, why);
    bool tested = gathered && grading_test(&class, why);
    terminal_progress_end();
    if (tested) {
        status = write_rows(call, &class, 0, why);
        print_summary(call, &class, process_clock() - start, status);
    } else if (process_interrupted()) {
        // Half a gradebook would mislead, but on Gradescope no file at all means no points at all.
        if (gathered && option_value(call, "gradescope"))
            write_rows(call, &class, GRADEBOOK_GRADESCOPE, why);
        fputs("Interrupted. The marks so far are kept, and the same command resumes.\n", stderr);
    }
    return status;
}

static exit_status run(const invocation *call, failure *why)
{
    subject_warn_of_course(call);
    const char *place = option_value(call, "ledger");
    g_autofree char *ledger =
        place ? g_strdup(place) : g_build_filename(call->home.cache, "grades", NULL);
    g_autofree bool *chosen = g_new0(bool, call->chapters.count);
    g_auto(GStrv) trusted = NULL;
    option_values(call, "trust", &trusted);
    uint64_t jobs = parallel_cores();
    grading_request request = {
        .home = &call->home,
        .chapters = &call->chapters,
        .chosen = chosen,
        .paths = call->operands,
        .trusted = trusted,
        .ledger = ledger,
        .rules = {.sandboxed = !option_value(call, "no-sandbox"),
                  .user = option_value(call, "user")},
        .fresh = option_value(call, "fresh") != NULL,
        .on_progress = show_progress,
    };
    if (!choose_chapters(call, chosen, why) || !option_number(call, "jobs", &jobs, why) ||
        !read_limits(call, &request.rules.limits, why) || !check_outputs(call, why))
        return STATUS_USAGE;
    request.jobs = (unsigned)MIN(jobs, MAX_JOBS);
    return grade(call, &request, why);
}

const command command_grade = {
    .name = "grade",
    .operands = "SUBMISSION_DIR...",
    .summary = "grade students' workspaces or archives",
    .description =
        "Takes the exercise files from each submission, which is a folder or an archive (zip, tar "
        "or 7z), and tests them with this workbook's own tests, in a sandbox. A chapter is one "
        "whole point. "
        "Identical files are tested once, and an interrupted run resumes.\n"
        "The status is 0 when all was graded, whatever the scores; 1 when a submission was "
        "ambiguous, unreadable or suspect; and 3 when something could not be graded.",
    .options = {options, job_options},
    .run = run,
};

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

static exit_status run_job(const invocation *call, failure *why)
{
    // The student's code runs as the same user. This keeps it out of our memory and our output.
    prctl(PR_SET_DUMPABLE, 0);

    watchdog guard = {.counts_files = getpid() == 1};
    const chapter *lesson = catalogue_find(&call->chapters, call->operands[0], why);
    if (!lesson || !read_limits(call, &guard.limits, why) || !watchdog_start(&guard, why))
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
    .options = {job_options},
    .hidden = true,
    .run = run_job,
};
