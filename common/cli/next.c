/** @file
 *  `pitfalls next`: opens the first unsolved chapter. */
#include "base/source.h"
#include "cli/student.h"
#include "cli/terminal.h"
#include "os/files.h"
#include "workspace/progress.h"

#include <stdlib.h>
#include <string.h>

/** Prints the section of a chapter's text whose heading speaks of the task. */
static void print_task(const chapter *lesson)
{
    char *path = path_join(lesson->folder, "README.md");
    source_file text = source_read(path);
    GStrv lines = NULL;
    bool inside = false;
    for (size_t i = 0; i < text.count; i++) {
        if (g_str_has_prefix(text.lines[i], "## "))
            inside = strcasestr(text.lines[i], "task") != NULL;
        else if (inside && !g_str_has_prefix(text.lines[i], "<!--") &&
                 !g_str_has_prefix(text.lines[i], "```"))
            STRINGS_ADD(&lines, text.lines[i]);
    }
    char *task = strings_join(&lines, "\n");
    terminal_paragraphs(stdout, task);
    free(task);
    strings_clear(&lines);
    source_free(&text);
    free(path);
}

static void print_path(const char *verb, const exercise *work, const char *name)
{
    char *path = workspace_path(&work->place, work->chapter, name);
    char *shown = path_for_display(path);
    printf("  %s  %s\n", verb, shown);
    free(shown);
    free(path);
}

void student_open(const exercise *work)
{
    terminal_print(stdout, TONE_STRONG, "%s: %s\n\n", work->chapter->id, work->chapter->title);
    terminal_paragraphs(stdout, work->chapter->summary);
    print_task(work->chapter);
    print_path("Read", work, "README.md");
    print_path("Edit", work, work->source);
    putchar('\n');
}

static exit_status run_next(const invocation *call, failure *why)
{
    exercise work = {0};
    progress state = {0};
    if (subject_workspace(call, &work.place, why) && progress_read(&state, &work.place, why)) {
        const chapter *lesson = progress_unsolved(&state, &call->chapters, NULL);
        if (!lesson) {
            terminal_print(stdout, TONE_GOOD, "You have solved every chapter. Well done.\n");
            terminal_next(stdout, "try `pitfalls diagnose` on a program of your own.");
        } else if (exercise_turn_to(&work, lesson, why) && exercise_is_present(&work, why)) {
            student_open(&work);
            terminal_next(stdout, "see the bug with `pitfalls run %02u`.", lesson->number);
        }
    }
    progress_clear(&state);
    exercise_clear(&work);
    return STATUS_OK;
}

const command command_next = {
    .name = "next",
    .operands = "",
    .summary = "open the next unsolved chapter",
    .description = "Shows the task of the first chapter that you have not solved, and which files "
                   "to read and edit. The other commands then apply to that chapter.",
    .run = run_next,
};
