/** @file
 *  `pitfalls next`: opens the first unsolved chapter. */
#include "base/source.h"
#include "cli/student.h"
#include "cli/terminal.h"
#include "os/files.h"

/** Prints Markdown with a blank line after each paragraph. Plain ones are wrapped afresh. */
static void print_paragraphs(const char *markdown)
{
    g_auto(GStrv) paragraphs = g_regex_split_simple("^\n+|\n\n+|\n$", markdown, G_REGEX_RAW, 0);
    for (char **text = paragraphs; *text; text++) {
        if (!**text)
            continue;
        if (strchr("|-* ", **text) || strstr(*text, "\n- ") || strstr(*text, "\n  "))
            puts(*text);
        else
            terminal_wrap(stdout, g_strdelimit(*text, "\n", ' '), "");
        putchar('\n');
    }
}

/** Prints the section of a chapter's text whose heading speaks of the task. */
static void print_task(const chapter *lesson)
{
    g_autofree char *path = g_build_filename(lesson->folder, "README.md", NULL);
    source_file text = source_read(path);
    g_autoptr(GString) task = g_string_new(NULL);
    bool inside = false;
    for (size_t i = 0; i < text.count; i++) {
        const char *line = text.lines[i];
        if (g_str_has_prefix(line, "## "))
            inside = strcasestr(line, "task") != NULL;
        else if (inside && !g_str_has_prefix(line, "<!--") && !g_str_has_prefix(line, "```"))
            g_string_append_printf(task, "%s\n", line);
    }
    print_paragraphs(task->str);
    source_free(&text);
}

void student_open(const exercise *work)
{
    terminal_print(stdout, TONE_STRONG, "%s: %s\n\n", work->chapter->id, work->chapter->title);
    print_paragraphs(work->chapter->summary);
    print_task(work->chapter);
    g_autofree char *text = workspace_path(work->root, work->chapter, "README.md");
    g_autofree char *shown = path_for_display(text);
    printf("  Read  %s\n  Edit  %s\n\n", shown, work->shown);
}

static exit_status run_next(const invocation *call, failure *why)
{
    g_auto(exercise) work = {0};
    g_auto(progress) state = {0};
    if (!exercise_find_workspace(&work, call, why) || !exercise_open_progress(&work, &state, why))
        return why->status;
    const chapter *lesson = progress_unsolved(&state, &call->chapters, NULL);
    if (!lesson) {
        terminal_print(stdout, TONE_GOOD, "You have solved every chapter. Well done.\n");
        terminal_next(stdout, "try `pitfalls diagnose` on a program of your own.");
        return STATUS_OK;
    }
    exercise_turn_to(&work, &state, lesson);
    if (!exercise_is_present(&work, why))
        return why->status;
    student_open(&work);
    terminal_next(stdout, "see the bug with `pitfalls run %02u`.", lesson->number);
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
