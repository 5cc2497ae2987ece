#include "judge/test_record.h"

#include "base/text.h"
#include "judge/device_work.h"
#include "os/files.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { OUTPUT_KEPT = 2000 };

static json_int_t number_in(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/** A file's path if it is a plain one. The code under test may have put a link in its place. */
static char *plain_file(const char *folder, const char *stem, const char *suffix)
{
    char *path = text_format("%s/%s%s", folder, stem, suffix);
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        return path;
    free(path);
    return NULL;
}

static json_t *load(const char *folder, const char *name)
{
    char *path = plain_file(folder, name, "");
    json_t *value = path ? json_load_file(path, 0, NULL) : NULL;
    free(path);
    return value;
}

/** Adds to each of Criterion's results the record of the test's own process, and its "stem". */
static void merge_records(json_t *results, const char *folder)
{
    GStrv names = NULL;
    folder_list(&names, folder, ".record");
    for (size_t i = 0; i < strings_count(names); i++) {
        json_t *record = load(folder, names[i]);
        json_object_set_new(record, "stem", json_stringn(names[i], strcspn(names[i], ".")));
        for (size_t j = 0; j < json_array_size(results); j++) {
            json_t *result = json_array_get(results, j);
            if (json_equal(json_object_get(result, "name"), json_object_get(record, "name")))
                json_object_update_missing(result, record);
        }
        json_decref(record);
    }
    strings_clear(&names);
}

static void read_traces(test_result *test, const char *folder, const char *stem)
{
    char *findings = plain_file(folder, stem, ".findings");
    char *output = plain_file(folder, stem, ".output");
    char *printed = output ? file_read(output, NULL, NULL) : NULL;
    if (findings)
        finding_list_read(&test->findings, findings);
    if (printed && *printed)
        test->output = text_format("%.*s", OUTPUT_KEPT, printed);
    free(printed);
    free(output);
    free(findings);
}

static process_ending limit_met(const test_result *test, json_int_t signal_number)
{
    if (signal_number == SIGXCPU || signal_number == SIGALRM)
        return PROCESS_OUT_OF_TIME;
    if (signal_number == SIGXFSZ)
        return PROCESS_OUT_OF_OUTPUT;
    return test->output && strstr(test->output, "hard rss limit exhausted") ? PROCESS_OUT_OF_MEMORY
                                                                            : PROCESS_EXITED;
}

static void explain_early_end(test_result *test, const json_t *result)
{
    int signal_number = (int)number_in(result, "signal");
    if (signal_number)
        strings_format(&test->messages, "The program crashed: %s.", strsignal(signal_number));
    else
        strings_format(&test->messages,
                       "The program exited, with status %d, before the test reached its end.",
                       (int)number_in(result, "exit"));
}

static test_outcome judge(test_result *test, const json_t *result)
{
    const json_t *errors = json_object_get(result, "errors");
    bool reached_end = errors != NULL;
    // At a test's end the simulator knows whether a failed call was handled; its file does not.
    bool has_errors = reached_end ? json_integer_value(errors) > 0
                                  : finding_list_count(&test->findings, FINDING_ERROR) > 0;
    if (test->failed_checks || has_errors)
        return TEST_FAILED;
    if (finding_list_count(&test->findings, FINDING_UNJUDGED))
        return TEST_UNJUDGED;
    if (json_is_true(json_object_get(result, "skipped"))) {
        STRINGS_ADD(&test->messages, json_text(result, "skip_reason"));
        return TEST_SKIPPED;
    }
    if (reached_end && json_is_true(json_object_get(result, "passed")))
        return TEST_PASSED;
    explain_early_end(test, result);
    return TEST_FAILED;
}

static test_result read_test(const json_t *result, const char *folder, const run_limits *limits)
{
    const char *name = json_text(result, "name");
    const char *stem = json_text(result, "stem");
    test_result test = {.name = g_strdup(name ? name : "?")};
    // Criterion adds a check of its own for a crash, which says nothing that we do not.
    if (json_object_get(result, "counts")) {
        test.failed_checks = (size_t)number_in(result, "failed_checks");
        strings_from_json(&test.messages, json_object_get(result, "messages"));
    }
    if (stem && !strchr(stem, '/'))
        read_traces(&test, folder, stem);
    finding *limit = run_limit_finding(limit_met(&test, number_in(result, "signal")), limits);
    if (limit)
        finding_list_add(&test.findings, limit);
    test.outcome = judge(&test, result);
    return test;
}

static int by_line(const void *left, const void *right)
{
    json_int_t a = number_in(*(json_t *const *)left, "line");
    json_int_t b = number_in(*(json_t *const *)right, "line");
    return (a > b) - (a < b);
}

bool test_record_read(test_run *run, const char *folder, const char *token,
                      const test_request *request, const run_limits *limits)
{
    json_t *report = load(folder, "results.json");
    const char *claimed = json_text(report, "token");
    json_t *results =
        claimed && strcmp(claimed, token) == 0 ? json_object_get(report, "tests") : NULL;
    size_t count = json_array_size(results);
    merge_records(results, folder);
    json_t **ordered = allocate(count, sizeof(json_t *));
    for (size_t i = 0; i < count; i++)
        ordered[i] = json_array_get(results, i);
    qsort(ordered, count, sizeof(json_t *), by_line);

    json_t *counts = json_array();
    for (size_t i = 0; i < count; i++) {
        APPEND(run->tests, run->count, read_test(ordered[i], folder, limits));
        json_array_append(counts, json_object_get(ordered[i], "counts"));
    }
    const json_t *required = json_object_get(request->chapter->metadata, "device_work");
    bool all_passed = test_run_count(run, TEST_PASSED) == count;
    if (count && json_object_size(required))
        APPEND(run->tests, run->count,
               device_work_judge(required, counts, all_passed, request->target.device));
    json_decref(counts);
    free(ordered);
    json_decref(report);
    return count > 0;
}
