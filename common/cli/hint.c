/** @file
 *  `pitfalls hint`: one more level of help each time. */
#include "cli/student.h"
#include "cli/terminal.h"
#include "workspace/progress.h"

static void print_hint(const chapter *lesson, size_t index)
{
    terminal_print(stdout, TONE_STRONG, "Hint %zu of %zu for %s\n", index + 1,
                   strings_count(lesson->hints), lesson->id);
    terminal_wrap(stdout, lesson->hints[index], "  ");
    putchar('\n');
}

bool student_hint(const exercise *work, bool *more, failure *why)
{
    size_t count = strings_count(work->chapter->hints);
    size_t shown = 0;
    progress state;
    bool recorded = progress_lock(&state, &work->place, why);
    if (recorded) {
        json_t *entry = progress_entry(&state, work->chapter);
        shown = (size_t)json_integer_value(json_object_get(entry, "hints"));
        json_object_set_new(entry, "hints",
                            json_integer((json_int_t)(shown < count ? shown + 1 : count)));
        recorded = progress_save(&state, why);
    }
    progress_clear(&state);
    if (!recorded)
        return false;

    *more = shown + 1 < count;
    if (shown < count) {
        print_hint(work->chapter, shown);
        return true;
    }
    puts("There are no more hints. Here they are again.\n");
    for (size_t i = 0; i < count; i++)
        print_hint(work->chapter, i);
    return true;
}

static exit_status run_hint(const invocation *call, failure *why)
{
    exercise work;
    bool more = false;
    if (subject_exercise(call, &work, why) && student_hint(&work, &more, why)) {
        unsigned number = work.chapter->number;
        if (more || work.chapter->solution)
            terminal_next(stdout, "edit and `pitfalls test %02u`. Still stuck? `pitfalls %s %02u`.",
                          number, more ? "hint" : "solution", number);
        else
            terminal_next(stdout, "edit and `pitfalls test %02u`.", number);
    }
    exercise_clear(&work);
    return STATUS_OK;
}

const command command_hint = {
    .name = "hint",
    .operands = "[CHAPTER]",
    .summary = "show one more hint",
    .description = "Shows the chapter's hints one at a time: where to look, why it happens, and "
                   "what to change. After the last, it shows them all again.",
    .max_operands = 1,
    .run = run_hint,
};
