/** @file
 *  `pitfalls answer`: a reply for a mailing list or a forum. */
#include "answer/answer.h"
#include "base/text.h"
#include "cli/outcome.h"
#include "cli/subject.h"
#include "cli/terminal.h"

static const option_spec answer_options[] = {
    {"markdown", 0, NULL, "write Markdown for a forum, in place of 72-column text"},
    {"optimize", 0, NULL, "simulate optimised code: faster, but may hide a bug"},
    {0},
};

/** The reply goes to strangers, who have no use for this machine's folders. */
static void shorten_paths(diagnosis *result)
{
    char *shortened;
    FILE *out = text_stream(&shortened, &(size_t){0});
    outcome_print_build(out, result->build_messages);
    fclose(out);
    free(result->build_messages);
    result->build_messages = shortened;
}

static exit_status answer_files(const invocation *call, reply *to, failure *why)
{
    g_auto(diagnosis_request) request = {.capture = true};
    g_auto(diagnosis) result = {0};
    g_autoptr(json_t) remedies = answer_remedies(&call->home, why);
    terminal_progress("Diagnosing...");
    bool diagnosed = remedies && subject_files(call, &request, why) &&
                     diagnose(&call->home, &call->chapters, &request, &result, why);
    terminal_progress_end();
    if (diagnosed) {
        shorten_paths(&result);
        answer_program(to, &result, &call->chapters, remedies);
    }
    return verdict_status(result.verdict);
}

static exit_status run_answer(const invocation *call, failure *why)
{
    reply to = {.out = stdout, .markdown = option_value(call, "markdown") != NULL};
    exit_status status = STATUS_OK;
    if (subject_is_chapter(call)) {
        const chapter *lesson = catalogue_find(&call->chapters, call->operands[0], why);
        if (lesson)
            answer_chapter(&to, lesson);
    } else {
        status = answer_files(call, &to, why);
    }
    if (!why->message && fflush(stdout) == 0)
        terminal_next(stderr, "read it against the question, then paste it.");
    return status;
}

const command command_answer = {
    .name = "answer",
    .operands = "CHAPTER | FILE... [-- ARGS]",
    .summary = "write a reply for a mailing list or a forum",
    .description =
        "Writes a reply to standard output: what is happening, why, the smallest fix, how to check "
        "it, and the reference.\n"
        "Given a program, it runs it on the simulator with ARGS and no input, and quotes the lines "
        "at fault. If it finds nothing, it says what was checked. The exit status is that of "
        "`pitfalls diagnose`.",
    .options = {answer_options, compiler_options, limit_options},
    .run = run_answer,
};
