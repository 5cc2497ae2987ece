#include "grade/mark.h"

#include "base/prose.h"
#include "base/text.h"

enum { MAX_TEXT = 4000 };

static const char *const outcome_names[] = {
    [MARK_PASSED] = "passed",
    [MARK_FAILED] = "failed",
    [MARK_COMPILE_ERROR] = "compile-error",
    [MARK_STOPPED] = "stopped",
    [MARK_MISSING] = "missing",
    [MARK_AMBIGUOUS] = "ambiguous",
    [MARK_SUSPECT] = "suspect",
    [MARK_UNREADABLE] = "unreadable",
    [MARK_NOT_GRADED] = "not-graded",
};

json_t *mark_text(const char *text)
{
    g_autofree char *start = g_strndup(text, MAX_TEXT);
    g_autofree char *printable = prose_printable(start);
    return json_string(printable);
}

static json_t *bare_mark(mark_outcome outcome)
{
    return json_pack("{s:i, s:s}", "score", outcome == MARK_PASSED, "outcome",
                     outcome_names[outcome]);
}

json_t *mark_new(mark_outcome outcome, const char *format, ...)
{
    g_autofree char *reason = TEXT_OF_ARGUMENTS(format);
    json_t *mark = bare_mark(outcome);
    json_object_set_new(mark, "reason", mark_text(reason));
    return mark;
}

static json_t *failed_tests(const test_run *run)
{
    json_t *tests = json_array();
    for (size_t i = 0; i < run->count; i++) {
        const test_result *test = &run->tests[i];
        if (test->outcome == TEST_PASSED || test->outcome == TEST_SKIPPED)
            continue;
        g_autofree char *message = strings_count(test->messages)
                                       ? strings_join(&test->messages, "\n")
                                       : g_strdup(test_result_reason(test));
        json_array_append_new(tests, json_pack("{s:o, s:o}", "name", mark_text(test->name),
                                               "message", mark_text(message)));
    }
    return tests;
}

json_t *mark_from_run(const test_run *run)
{
    static const mark_outcome outcomes[] = {[STATUS_FAILED] = MARK_FAILED,
                                            [STATUS_USAGE] = MARK_COMPILE_ERROR,
                                            [STATUS_UNJUDGED] = MARK_STOPPED};
    if (run->status == STATUS_OK)
        return bare_mark(MARK_PASSED);
    g_autofree char *reason = test_run_reason(run);
    json_t *mark = mark_new(outcomes[run->status], "%s", reason);
    if (run->status == STATUS_USAGE)
        json_object_set_new(mark, "compiler_output", mark_text(run->build_messages));
    else
        json_object_set_new(mark, "failed_tests", failed_tests(run));
    return mark;
}

void mark_trust(json_t *mark)
{
    if (mark_outcome_of(mark) == MARK_SUSPECT) {
        json_object_update_new(mark, bare_mark(MARK_PASSED));
        json_object_del(mark, "reason");
    }
}

mark_outcome mark_outcome_of(const json_t *mark)
{
    const char *name = json_text(mark, "outcome");
    for (size_t i = 0; name && i < COUNT_OF(outcome_names); i++)
        if (strcmp(name, outcome_names[i]) == 0)
            return (mark_outcome)i;
    return MARK_NOT_GRADED;
}

const char *mark_reason(const json_t *mark)
{
    const char *reason = json_text(mark, "reason");
    return reason ? reason : "";
}
