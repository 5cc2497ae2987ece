/** @file
 *  `pitfalls list`: progress, part by part. */
#include "cli/subject.h"
#include "cli/terminal.h"
#include "workspace/progress.h"

#include <string.h>

static const struct {
    const char *word;
    tone tone;
} states[] = {
    [CHAPTER_NEW] = {"to do", TONE_FAINT},        [CHAPTER_STARTED] = {"started", TONE_CAUTION},
    [CHAPTER_CHANGED] = {"edited", TONE_CAUTION}, [CHAPTER_PASSED] = {"passed", TONE_GOOD},
    [CHAPTER_MISSING] = {"missing", TONE_BAD},
};

/** The run of chapters that shares a part with `first`. It borrows them. */
static catalogue part_from(const catalogue *chapters, size_t first)
{
    catalogue part = {.chapters = chapters->chapters + first};
    while (first + part.count < chapters->count &&
           strcmp(part.chapters[part.count].part, part.chapters[0].part) == 0)
        part.count++;
    return part;
}

static void print_part(const catalogue *part, const progress *state, const chapter *current)
{
    terminal_print(stdout, TONE_STRONG, "%s", part->chapters[0].part);
    if (state)
        printf(" (%zu of %zu)", progress_count_passed(state, part), part->count);
    putchar('\n');
    for (const chapter *lesson = part->chapters; lesson < part->chapters + part->count; lesson++) {
        printf("%s %-24s", lesson == current ? ">" : " ", lesson->id);
        if (state) {
            chapter_state now = progress_state(state, lesson);
            terminal_print(stdout, states[now].tone, " %-8s", states[now].word);
        }
        printf(" %s\n", lesson->title);
    }
    putchar('\n');
}

static void print_parts(const catalogue *chapters, const progress *state)
{
    const chapter *current = state ? progress_current(state, chapters) : NULL;
    for (size_t first = 0; first < chapters->count;) {
        catalogue part = part_from(chapters, first);
        print_part(&part, state, current);
        first += part.count;
    }
}

static void advise(const catalogue *chapters, const progress *state)
{
    const chapter *unsolved = progress_unsolved(state, chapters, NULL);
    printf("%zu of %zu solved.\n", progress_count_passed(state, chapters), chapters->count);
    if (!unsolved)
        terminal_next(stdout, "try `pitfalls diagnose` on a program of your own.");
    else if (progress_state(state, unsolved) == CHAPTER_MISSING)
        terminal_next(stdout, "`pitfalls init %s` adds what is missing.", state->place->root);
    else if (progress_state(state, unsolved) == CHAPTER_CHANGED)
        terminal_next(stdout, "`pitfalls test %02u` checks your latest edit.", unsolved->number);
    else
        terminal_next(stdout, "`pitfalls next` opens chapter %02u.", unsolved->number);
}

static exit_status run_list(const invocation *call, failure *why)
{
    workspace place;
    progress state = {0};
    if (!workspace_find(&place, &call->home)) {
        print_parts(&call->chapters, NULL);
        terminal_next(stdout, "go to your workspace, or make one with `pitfalls init DIR`.");
    } else if (progress_read(&state, &place, why)) {
        print_parts(&call->chapters, &state);
        advise(&call->chapters, &state);
    }
    progress_clear(&state);
    workspace_clear(&place);
    return STATUS_OK;
}

const command command_list = {
    .name = "list",
    .operands = "",
    .summary = "show the chapters and your progress",
    .description = "Lists the chapters by part. Each is `to do`, `started` or `passed`, or else "
                   "`edited` if you have changed it since it passed. An arrow marks the one that "
                   "you are working on.",
    .run = run_list,
};
