#include "judge/test_record.h"

#include "os/files.h"

#include <signal.h>
#include <string.h>

static json_int_t number_in(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/** A file's path if it is a plain one. The code under test may have put a link in its place. */
static char *plain_file(const char *folder, const char *stem, const char *suffix)
{
    g_autofree char *path = g_strconcat(folder, "/", stem, suffix, NULL);
    return file_exists(path) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? g_steal_pointer(&path)
                                                                           : NULL;
}

static json_t *load(const char *folder, const char *name)
{
    g_autofree char *path = plain_file(folder, name, "");
    // Unlike file_read_json(), this takes a key twice, so that a grader gets to name a forgery.
    return path ? json_load_file(path, 0, NULL) : NULL;
}

/** Adds to each of Criterion's results the record of the test's own process, and its "stem". */
static void merge_records(json_t *results, const char *folder)
{
    g_auto(GStrv) names = NULL;
    folder_list(&names, folder, ".record");
    for (char **name = names; name && *name; name++) {
        g_autoptr(json_t) record = load(folder, *name);
        json_object_set_new(record, "stem", json_stringn(*name, strcspn(*name, ".")));
        for (size_t j = 0; j < json_array_size(results); j++) {
            json_t *result = json_array_get(results, j);
            if (json_equal(json_object_get(result, "name"), json_object_get(record, "name")))
                json_object_update_missing(result, record);
        }
    }
}

static void read_traces(test_result *test, const char *folder, const char *stem)
{
    g_autofree char *findings = plain_file(folder, stem, ".findings");
    g_autofree char *output = plain_file(folder, stem, ".output");
    g_autofree char *printed = output ? file_read(output, NULL, NULL) : NULL;
    if (findings)
        finding_list_read(&test->findings, findings);
    if (printed && *printed)
        test->output = g_strndup(printed, TEST_OUTPUT_KEPT);
}

static process_ending limit_met(const test_result *test)
{
    if (test->signal == SIGXCPU || test->signal == SIGALRM)
        return PROCESS_OUT_OF_TIME;
    if (test->signal == SIGXFSZ)
        return PROCESS_OUT_OF_OUTPUT;
    return test->output && strstr(test->output, "hard rss limit exhausted") ? PROCESS_OUT_OF_MEMORY
                                                                            : PROCESS_EXITED;
}

static void explain_early_end(test_result *test, const json_t *result)
{
    if (test->signal)
        strings_format(&test->messages, "The program crashed: %s.", strsignal(test->signal));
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

static void read_test(test_run *run, const json_t *result, const char *folder,
                      const run_limits *limits)
{
    const char *name = json_text(result, "name");
    const char *stem = json_text(result, "stem");
    test_result *test = test_run_add(run, name ? name : "?", TEST_FAILED);
    // Criterion adds a check of its own for a crash, which says nothing that we do not.
    if (json_object_get(result, "counts")) {
        test->failed_checks = (size_t)number_in(result, "failed_checks");
        const json_t *messages = json_object_get(result, "messages");
        for (size_t i = 0; i < json_array_size(messages); i++)
            STRINGS_ADD(&test->messages, json_string_value(json_array_get(messages, i)));
    }
    if (stem && !strchr(stem, '/'))
        read_traces(test, folder, stem);
    test->signal = (int)number_in(result, "signal");
    run_note_limit(&test->findings, limit_met(test), limits);
    test->outcome = judge(test, result);
}

static int by_line(const void *left, const void *right)
{
    json_int_t a = number_in(*(json_t *const *)left, "line");
    json_int_t b = number_in(*(json_t *const *)right, "line");
    return (a > b) - (a < b);
}

json_t *test_record_load(const char *folder, const char *token)
{
    g_autoptr(json_t) report = load(folder, "results.json");
    json_t *results = json_object_get(report, "tests");
    if (g_strcmp0(json_text(report, "token"), token) != 0 || json_array_size(results) == 0)
        return NULL;
    merge_records(results, folder);
    return json_incref(results);
}

void test_record_judge(test_run *run, const json_t *results, const char *folder, GStrv only,
                       const run_limits *limits)
{
    g_autoptr(GPtrArray) ordered = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(results); i++) {
        const char *name = json_text(json_array_get(results, i), "name");
        if (!only || (name && strings_contain(&only, name)))
            g_ptr_array_add(ordered, json_array_get(results, i));
    }
    g_ptr_array_sort(ordered, by_line);
    for (size_t i = 0; i < ordered->len; i++)
        read_test(run, ordered->pdata[i], folder, limits);
}
