/** @file
 *  Tells `pitfalls test` what became of each test. Criterion runs every test in a process of its
 *  own, and calls one passed even if it exits half-way, so its word alone is not enough.
 *
 *  In the current folder, a test's process leaves PID.record, PID.findings and PID.output, and
 *  Criterion's own process leaves results.json. judge/test_record.c reads them. */
#include "testing.h"

#include "protocol/status.h"

#include <criterion/hooks.h>
#include <criterion/options.h>
#include <criterion/stats.h>
#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    WAITING_FACTOR = 6, // A test that sleeps uses no processor time, so the clock must end it.
    MOST_MESSAGES = 3,
};

/** Stands for findings among the failed checks; they are shown in full from their own file. */
static const char finding_mark[] = "(findings)";

/** What this process's test has done so far. */
static json_t *record;

/** Shows that results.json is ours, and no work of the code under test. */
static char token[64];
/** By a test's name: true if Criterion saw it reach its end, and false if it saw it crash. */
static json_t *endings;

static void take_token(int count, char **arguments, char **environment)
{
    static const char name[] = TEST_TOKEN_VARIABLE "=";
    (void)count, (void)arguments;
    for (; *environment; environment++) {
        char *value = *environment + sizeof name - 1;
        if (strncmp(*environment, name, sizeof name - 1) == 0) {
            strncpy(token, value, sizeof token - 1);
            memset(value, '-', strlen(value));
        }
    }
}

/** Runs before every constructor. */
__attribute__((used,
               section(".preinit_array"))) static void (*const earliest)(int, char **,
                                                                         char **) = take_token;

static const char *own_file(const char *suffix)
{
    static char name[32];
    snprintf(name, sizeof name, "%d.%s", getpid(), suffix);
    return name;
}

/** Before any other constructor, since one of the simulator's may open the report. */
__attribute__((constructor(101))) static void choose_report_file(void)
{
    setenv(REPORT_VARIABLE, own_file("findings"), 1);
}

static void note(const char *key, json_t *value)
{
    if (!record)
        record = json_object();
    json_object_set_new(record, key, value);
    json_dump_file(record, own_file("record"), 0);
}

static rlim_t limit_from(const char *variable)
{
    const char *value = getenv(variable);
    return value ? strtoul(value, NULL, 10) : 0;
}

static void set_limits(void)
{
    rlim_t seconds = limit_from(TEST_SECONDS_VARIABLE);
    rlim_t output = limit_from(TEST_OUTPUT_VARIABLE);
    if (seconds) {
        setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
        alarm((unsigned)seconds * WAITING_FACTOR);
    }
    // NVIDIA's driver writes large files of its own.
    if (output && probe_available())
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){output, output});
}

void testing_begin(const char *name, int line)
{
    note("name", json_string(name));
    note("line", json_integer(line));
    int output = open(own_file("output"), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    close(output);
    setvbuf(stdout, NULL, _IOLBF, 0);
    set_limits();
}

void testing_end(void)
{
    note("errors", json_integer((json_int_t)probe_error_count()));
    cr_expect_eq(probe_error_count(), 0, "%s", finding_mark);
}

void testing_count(void)
{
    probe_counts totals = probe_read_total();
    json_t *counts = json_object();
#define ADD_COUNT(name) json_object_set_new(counts, #name, json_integer((json_int_t)totals.name));
    PROBE_COUNTS(ADD_COUNT)
    note("counts", counts);
}

static void note_ending(const struct criterion_test_stats *stats, bool reached_end)
{
    if (!endings)
        endings = json_object();
    json_object_set_new(endings, stats->test->name, json_boolean(reached_end));
}

ReportHook(POST_TEST)(struct criterion_test_stats *stats)
{
    note_ending(stats, true);
}

ReportHook(TEST_CRASH)(struct criterion_test_stats *stats)
{
    note_ending(stats, false);
    // Code that loops in one test would only loop again in the next.
    if (stats->signal == SIGXCPU || stats->signal == SIGALRM || stats->signal == SIGXFSZ ||
        stats->exit_code == STATUS_UNJUDGED)
        criterion_options.fail_fast = true;
}

/** Whether a test was still running when another's limit ended the run. */
static bool was_cut_short(const struct criterion_test_stats *test)
{
    return criterion_options.fail_fast && !json_object_get(endings, test->test->name);
}

static json_t *first_messages(const struct criterion_test_stats *test, int *count)
{
    json_t *messages = json_array();
    // Criterion keeps the latest first.
    for (const struct criterion_assert_stats *check = test->asserts; check; check = check->next) {
        if (check->passed || (check->message && strcmp(check->message, finding_mark) == 0))
            continue;
        ++*count;
        json_array_insert_new(messages, 0, json_string(check->message));
        json_array_remove(messages, MOST_MESSAGES);
    }
    return messages;
}

static json_t *result_of(const struct criterion_test_stats *test)
{
    int failed_checks = 0;
    json_t *messages = first_messages(test, &failed_checks);
    bool passed = test->test_status == CR_STATUS_PASSED &&
                  json_is_true(json_object_get(endings, test->test->name));
    return json_pack("{ss sb sb si si si so ss?}", "name", test->test->name, "passed", passed,
                     "skipped", test->test_status == CR_STATUS_SKIPPED, "signal", test->signal,
                     "exit", test->exit_code, "failed_checks", failed_checks, "messages", messages,
                     "skip_reason", test->message);
}

ReportHook(POST_ALL)(struct criterion_global_stats *stats)
{
    json_t *results = json_array();
    for (const struct criterion_suite_stats *suite = stats->suites; suite; suite = suite->next)
        for (const struct criterion_test_stats *test = suite->tests; test; test = test->next)
            if (!was_cut_short(test))
                json_array_append_new(results, result_of(test));
    json_t *report = json_pack("{ss so}", "token", token, "tests", results);
    json_dump_file(report, "results.json", 0);
    json_decref(report);
}
