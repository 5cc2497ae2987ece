/** @file
 *  `pitfalls solution`: the fix, as a diff against the student's own file. */
#include "base/prose.h"
#include "cli/subject.h"
#include "cli/terminal.h"
#include "os/difference.h"
#include "os/files.h"

#include <stdlib.h>

static void print_hunks(const char *hunks)
{
    char *printable = prose_printable(hunks);
    GStrv lines = NULL;
    strings_split(&lines, printable, "\n");
    for (size_t i = 0; i < strings_count(lines); i++) {
        char mark = lines[i][0];
        tone style = mark == '+'   ? TONE_GOOD
                     : mark == '-' ? TONE_BAD
                     : mark == '@' ? TONE_FAINT
                                   : TONE_PLAIN;
        terminal_print(stdout, style, "%s", lines[i]);
        putchar('\n');
    }
    strings_clear(&lines);
    free(printable);
}

static void print_solution(const exercise *work, const char *hunks)
{
    char *own = path_for_display(work->source);
    char *ours = path_for_display(work->chapter->solution);
    char *folder = path_folder(ours);
    if (*hunks) {
        terminal_print(stdout, TONE_STRONG, "--- %s\t(yours)\n+++ %s\t(the solution)\n", own, ours);
        print_hunks(hunks);
    } else {
        printf("%s is the same as the solution.\n", own);
    }
    printf("\nWhy it works, and the fixes that only look right:\n  %s/README.md\n", folder);
    terminal_next(stdout, "%s`pitfalls test %02u`.",
                  *hunks ? "your file is untouched; make the change, then " : "",
                  work->chapter->number);
    free(folder);
    free(ours);
    free(own);
}

static exit_status run_solution(const invocation *call, failure *why)
{
    exercise work;
    char *hunks = NULL;
    if (subject_exercise(call, &work, why) && exercise_is_present(&work, why)) {
        if (work.chapter->solution)
            hunks = difference_between(work.source, work.chapter->solution, why);
        else
            fail(why, STATUS_USAGE, "this copy has no solutions. Try `pitfalls hint %02u`.",
                 work.chapter->number);
    }
    if (hunks)
        print_solution(&work, hunks);
    free(hunks);
    exercise_clear(&work);
    return STATUS_OK;
}

const command command_solution = {
    .name = "solution",
    .operands = "[CHAPTER]",
    .summary = "show the fix, as a diff against your file",
    .description =
        "Shows what would have to change in your file to make it the solution, and "
        "where that is explained. Your file is not touched. Other fixes may be right too.",
    .max_operands = 1,
    .run = run_solution,
};
