#include "sim/host/subscripts.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SUBSCRIPTS = 8,
    COLUMN_DOUBT = 12, // How far an estimate of a column in nvcc's rewritten line can be out.
    RULED_OUT = 1000,
};

/** A name and its subscripts: `data.filters[1][i][j]`. */
typedef struct indexing {
    const char *start;
    const char *marks[MAX_SUBSCRIPTS + 1]; /**< Each `[`, then the end. */
    unsigned count;
} indexing;

static const char *after_brackets(const char *open)
{
    unsigned depth = 0;
    for (const char *at = open; *at; at++) {
        depth += *at == '[';
        if (*at == ']' && --depth == 0)
            return at + 1;
    }
    return NULL;
}

static bool is_name_part(const char *line, const char *at)
{
    return isalnum((unsigned char)*at) || *at == '_' || *at == '.' ||
           (*at == '-' && at[1] == '>') || (*at == '>' && at > line && at[-1] == '-');
}

/** The indexing whose first `[` is at `open`; its count is 0 if no name stands before that. */
static indexing indexing_at(const char *line, const char *open)
{
    indexing found = {.start = open, .marks = {open}};
    while (found.start > line && is_name_part(line, found.start - 1))
        found.start--;
    found.start += strspn(found.start, ".->");
    for (const char *at = open; found.start < open && *at == '[' && found.count < MAX_SUBSCRIPTS;) {
        at = after_brackets(at);
        if (!at)
            break;
        found.marks[++found.count] = at;
    }
    return found;
}

/** Which subscript is applied to an array of that rank, if the whole goes down to an element. */
static unsigned failing_subscript(const indexing *self, unsigned rank)
{
    return self->count > rank ? self->count - rank : 0;
}

static subscript_names names_of(const indexing *self, unsigned rank)
{
    const char *open = self->marks[failing_subscript(self, rank)];
    return (subscript_names){phrase_of("%.*s", (int)(self->marks[0] - self->start), self->start),
                             phrase_of("%.*s", (int)(open - self->start), self->start)};
}

/** nvcc drops the indent and puts brackets around most operands. */
static long column_of(const subscript_clues *clues, const char *place)
{
    if (clues->column_is_exact)
        return place - clues->line;
    long column = 0;
    for (const char *at = clues->line + strspn(clues->line, " \t"); at < place; at++)
        column += strchr("[.+-*/", *at) ? 3 : 1;
    return column;
}

/** How badly a candidate fits. Its shape, constants and name outweigh its column. */
static long misfit(const subscript_clues *clues, const indexing *self)
{
    unsigned which = failing_subscript(self, clues->rank);
    char *end = NULL;
    int64_t constant = strtoll(self->marks[which] + 1, &end, 0);
    bool is_other_variable =
        clues->variable && strcmp(clues->variable, names_of(self, clues->rank).array.text) != 0;
    long distance = labs(column_of(clues, self->marks[which + 1]) - clues->column);
    return (distance < 2 * COLUMN_DOUBT ? distance : 2 * COLUMN_DOUBT) +
           RULED_OUT * (long)((self->count < clues->rank) + is_other_variable +
                              (*end == ']' && constant != clues->index));
}

/** The best fit, among the candidates that are not called `except`. */
static long best_fit(const subscript_clues *clues, const char *except, subscript_names *best)
{
    long least = LONG_MAX;
    for (const char *open = strchr(clues->line, '['); open; open = strchr(open + 1, '[')) {
        indexing next = indexing_at(clues->line, open);
        subscript_names names = names_of(&next, clues->rank);
        if (next.count && strcmp(names.array.text, except) != 0 && misfit(clues, &next) < least) {
            least = misfit(clues, &next);
            *best = names;
        }
    }
    return least;
}

subscript_names subscript_find(const subscript_clues *clues)
{
    subscript_names best = {0};
    subscript_names rival = {0};
    long least = best_fit(clues, "", &best);
    long margin = best_fit(clues, best.array.text, &rival) - least;
    bool is_plain = margin > (clues->column_is_exact ? 0 : COLUMN_DOUBT);
    return is_plain ? best : (subscript_names){0};
}
