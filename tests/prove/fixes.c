/** @file
 *  The proofs that run a chapter's tests: on its right fixes, its bug and its wrong fixes. */
#include "base/source.h"
#include "base/text.h"
#include "judge/test_run.h"
#include "os/files.h"
#include "prove/proof.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_WRONG_FIXES = 2 };

/** False, and a failure, if no test ran. `run` must be cleared either way. */
static bool run_tests(proof *self, const char *label, const char *source, test_run *run)
{
    test_request request = {
        .chapter = self->chapter, .source = source, .target = self->prover->target};
    failure why = {0};
    bool ran = test_chapter(&self->prover->home, &request, run, &why) ||
               proof_check(self, false, "%s: %s", label, why.message);
    if (ran && run->status == STATUS_USAGE)
        ran = proof_check(self, false, "%s does not compile:\n%s", label, run->build_messages);
    failure_clear(&why);
    return ran;
}

static void expect_pass(proof *self, const char *label, const char *source)
{
    test_run run;
    size_t failed_before = self->counts.failed;
    bool ran = run_tests(self, label, source, &run);
    for (const test_result *test = run.tests; test < run.tests + run.count; test++) {
        if (test->outcome == TEST_SKIPPED && self->prover->target.device == DEVICE_GPU)
            proof_skip(self, "%s: %s", label, test->name);
        else
            proof_check(self, test->outcome == TEST_PASSED, "%s must pass %s: %s%s%s", label,
                        test->name, test_result_reason(test), test->output ? "\n" : "",
                        test->output ? test->output : "");
    }
    if (ran && run.status != STATUS_OK && self->counts.failed == failed_before)
        proof_check(self, false, "%s: no test passed", label);
    test_run_clear(&run);
}

static void expect_rejection(proof *self, const char *label, const test_run *run, const char *name)
{
    const test_result *test = test_run_find(run, name);
    char *other = test_run_reason(run);
    proof_check(self, test && test->outcome == TEST_FAILED, "%s must fail %s, but %s (%s)", label,
                name, !test ? "no such test ran" : "does not",
                other ? other : "it passes them all");
    free(other);
}

static GStrv fixes_in(const proof *self, const char *kind)
{
    char *folder = path_join(self->chapter->tests_folder, kind);
    GStrv names = NULL;
    folder_list(&names, folder, ".cu");
    free(folder);
    return names;
}

static const char *first_error(const diagnosis *result)
{
    for (size_t i = 0; i < result->findings.count; i++)
        if (result->findings.items[i]->severity == FINDING_ERROR)
            return result->findings.items[i]->message;
    return result->run.output;
}

static void prove_solution(proof *self)
{
    expect_pass(self, "the solution", self->chapter->solution);
    // On a card, what main.c shows may depend on who else is using it.
    diagnosis result = {0};
    if (self->prover->target.device == DEVICE_SIM &&
        proof_run(self, self->chapter->solution, NULL, &result))
        proof_check(self, result.verdict == VERDICT_CLEAN,
                    "main.c must be clean with the solution, but exits %d: %s",
                    diagnosis_program_exit(&result), first_error(&result));
    diagnosis_clear(&result);

    char *folder = path_folder(self->chapter->solution);
    char *tuned = path_join(folder, "fast.cu");
    if (file_exists(tuned))
        expect_pass(self, "fast.cu", tuned);
    free(tuned);
    free(folder);
}

static bool is_copy_of(const char *path, const char *original)
{
    char *texts[] = {file_read(path, NULL, NULL), file_read(original, NULL, NULL)};
    bool same = texts[0] && texts[1] && strcmp(texts[0], texts[1]) == 0;
    free(texts[0]);
    free(texts[1]);
    return same;
}

void prove_right_fixes(proof *self)
{
    if (self->prover->is_handout) {
        proof_skip(self, "that a right fix passes, since a handout has no solutions");
        return;
    }
    prove_solution(self);
    GStrv names = fixes_in(self, "right");
    if (strings_count(names) == 0)
        proof_check(self, false, "right/ must hold a second correct fix");
    for (size_t i = 0; i < strings_count(names); i++) {
        char *label = path_join("right", names[i]);
        char *source = path_join(self->chapter->tests_folder, label);
        if (is_copy_of(source, self->chapter->solution))
            proof_check(self, false, "%s must differ from the solution", label);
        else
            expect_pass(self, label, source);
        free(source);
        free(label);
    }
    strings_clear(&names);
}

static bool names_line(const finding *item, const char *text)
{
    bool named = false;
    for (size_t i = 0; i < item->location_count && !named; i++) {
        char *line = source_quote(item->locations[i].file, item->locations[i].line);
        named = strstr(line, text) != NULL;
        free(line);
    }
    return named;
}

static void expect_line(proof *self, const finding_list *findings, const char *kind,
                        const char *text)
{
    GStrv seen = NULL;
    bool found = false;
    for (size_t i = 0; i < findings->count; i++) {
        const finding *item = findings->items[i];
        found |= strcmp(item->kind, kind) == 0 && names_line(item, text);
        strings_format(&seen, "%s at line %u", item->kind, item->locations[0].line);
    }
    char *others = strings_join(&seen, ", ");
    proof_check(self, found, "the exercise must get %s at `%s`, but gets %s", kind, text,
                strings_count(seen) ? others : "no finding");
    free(others);
    strings_clear(&seen);
}

static void prove_symptom(proof *self, const json_t *expected)
{
    diagnosis result;
    GStrv lines = NULL;
    if (proof_run(self, self->chapter->source, NULL, &result)) {
        strings_from_json(&lines, json_object_get(expected, "lines"));
        for (size_t i = 0; i < strings_count(lines); i++)
            expect_line(self, &result.findings, json_text(expected, "kind"), lines[i]);
        if (!expected)
            proof_check(self, result.verdict != VERDICT_CLEAN,
                        "main.c must show the bug, and fail");
    }
    strings_clear(&lines);
    diagnosis_clear(&result);
}

void prove_bug(proof *self)
{
    const json_t *bug = json_object_get(self->chapter->metadata, "bug");
    GStrv names = NULL;
    test_run run;
    if (run_tests(self, "the exercise", self->chapter->source, &run))
        strings_from_json(&names, json_object_get(bug, "tests"));
    for (size_t i = 0; i < strings_count(names); i++)
        expect_rejection(self, "the exercise", &run, names[i]);
    if (strings_count(names))
        prove_symptom(self, json_object_get(bug, "finding"));
    test_run_clear(&run);
    strings_clear(&names);
}

static void prove_wrong_fix(proof *self, const char *name, const char *test)
{
    char *label = path_join("wrong", name);
    char *source = path_join(self->chapter->tests_folder, label);
    test_run run = {0};
    if (!test)
        proof_check(self, false, "chapter.json must name the test that rejects %s", label);
    else if (run_tests(self, label, source, &run))
        expect_rejection(self, label, &run, test);
    test_run_clear(&run);
    free(source);
    free(label);
}

void prove_wrong_fixes(proof *self)
{
    if (self->prover->is_handout) {
        proof_skip(self, "that wrong fixes are rejected, since a handout has none");
        return;
    }
    const json_t *named = json_object_get(self->chapter->metadata, "wrong");
    GStrv names = fixes_in(self, "wrong");
    if (strings_count(names) < LEAST_WRONG_FIXES || strings_count(names) < json_object_size(named))
        proof_check(self, false,
                    "wrong/ must hold the fixes that chapter.json names, at least two");
    for (size_t i = 0; i < strings_count(names); i++)
        prove_wrong_fix(self, names[i], json_text(named, names[i]));
    strings_clear(&names);
}
