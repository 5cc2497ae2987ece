/** @file
 *  `pitfalls search`: the chapters that fit a question or an error. */
#include "answer/ranking.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TEXT_BYTES = 1 << 20, ID_WIDTH = 25 };

static char *read_question(const invocation *call, failure *why)
{
    if (strings_count(call->operands) > 1 || strcmp(call->operands[0], "-") != 0)
        return strings_join(&call->operands, " ");
    char *text = allocate(MAX_TEXT_BYTES + 2, 1);
    if (fread(text, 1, MAX_TEXT_BYTES + 1, stdin) <= MAX_TEXT_BYTES)
        return text;
    fail(why, STATUS_USAGE, "the text is over 1 MB. Give the question, or the first error.");
    free(text);
    return NULL;
}

static exit_status print_matches(const match_list *found)
{
    if (found->count == 0) {
        fputs("No chapter matches that.\n", stderr);
        terminal_next(stderr, "try the exact error text, or run `pitfalls diagnose FILE.cu`.");
        return STATUS_FAILED;
    }
    for (size_t i = 0; i < found->count; i++) {
        terminal_print(stdout, TONE_STRONG, "%-*s", ID_WIDTH, found->items[i].chapter->id);
        printf(" %s\n", found->items[i].chapter->title);
    }
    fflush(stdout);
    terminal_next(stderr, "`pitfalls answer %02u` explains the first.",
                  found->items[0].chapter->number);
    return STATUS_OK;
}

static exit_status run_search(const invocation *call, failure *why)
{
    char *question = read_question(call, why);
    if (question && !question[strspn(question, " \t\r\n")])
        fail(why, STATUS_USAGE, "there is no text to search for.");
    ranking *index = why->message ? NULL : ranking_new(&call->chapters, call->home.tables, why);
    exit_status status = why->status;
    if (index) {
        match_list found = ranking_search(index, question);
        status = print_matches(&found);
    }
    ranking_free(index);
    free(question);
    return status;
}

const command command_search = {
    .name = "search",
    .operands = "TEXT...",
    .summary = "find the chapter for an error message or a question",
    .description = "Lists up to five chapters, best first, one a line. TEXT is a question in your "
                   "own words or a pasted error; - reads it from standard input, and text that "
                   "starts with a dash goes after --. With no match the exit status is 1.",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run_search,
};
