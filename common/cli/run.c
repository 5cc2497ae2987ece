/** @file
 *  `pitfalls run`: shows a chapter's program at work. */
#include "cli/outcome.h"
#include "cli/subject.h"
#include "cli/terminal.h"
#include "os/files.h"

static exit_status run_run(const invocation *call, failure *why)
{
    g_auto(diagnosis_request) request = {0};
    g_auto(diagnosis) result = {0};
    bool in_workspace = false;
    if (!subject_chapter(call, &request, &in_workspace, why) ||
        !outcome_diagnose(call, &request, in_workspace, &result, why))
        return why->status;
    unsigned number = request.build.chapter->number;
    g_autofree char *source = path_for_display(request.build.sources[0]);
    if (!in_workspace)
        terminal_next(stderr, "`pitfalls init DIR` makes a copy for you to fix.");
    else if (result.verdict == VERDICT_CLEAN)
        terminal_next(stderr, "`pitfalls test %02u` tries it on many more inputs.", number);
    else
        terminal_next(stderr, "edit %s, then run `pitfalls test %02u`.", source, number);
    return verdict_status(result.verdict);
}

const command command_run = {
    .name = "run",
    .operands = "[CHAPTER] [-- ARGS]",
    .summary = "run a chapter's program and see what goes wrong",
    .description = "Builds your copy of the exercise with its main.c, runs it with ARGS, and "
                   "reports what the simulator found. Without a workspace it runs the chapter "
                   "as shipped.",
    .options = {target_options, report_options, limit_options},
    .run = run_run,
};
