// The compiler gives the array's type and a column, but no name, and nvcc has rewritten the line
// that the column refers to. So each indexing in the source line is scored against those clues.
#include "sim/host/bounds.h"

#include "sim/host/objects.h"
#include "sim/host/source_names.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SUBSCRIPTS = 8,
    COLUMN_DOUBT = 12, // How far an estimate of a column in nvcc's rewritten line can be out.
    RULED_OUT = 1000,
};

/** A type, as the compiler describes it to UBSan. */
typedef struct type_descriptor {
    uint16_t kind;
    uint16_t info; /**< For an integer: twice the logarithm of its width, plus 1 if signed. */
    char name[];   /**< "'float [1][3][3]'". */
} type_descriptor;

/** One index check, likewise. */
struct bounds_check {
    const char *file;
    uint32_t line;
    uint32_t column;
    const type_descriptor *array_type;
    const type_descriptor *index_type;
};

typedef struct bad_index {
    const bounds_check *check;
    int64_t index;
    ptx_position line;
    const char *text;     /**< Of that line. */
    unsigned rank;        /**< The dimensions of the array that is indexed. */
    bool column_is_exact; /**< The host compiler saw the line as it stands. */
    const char *variable; /**< The variable that the access then strayed from, or NULL. */
} bad_index;

/** Both are empty if the line does not make it plain. */
typedef struct subscript_names {
    phrase array;   /**< "data.grid". */
    phrase indexed; /**< What the index is applied to: "data.grid[row]". */
} subscript_names;

static bad_index latest;
/** Its finding, if that is new and names no array. */
static finding *unnamed;

static int64_t index_value(const type_descriptor *type, uintptr_t bits)
{
    unsigned width = 1U << (type->info >> 1);
    if (width > 64)
        return *(const int64_t *)bits;
    return type->info & 1 ? (int64_t)(bits << (64 - width)) >> (64 - width) : (int64_t)bits;
}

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
static long column_of(const bad_index *clues, const char *place)
{
    if (clues->column_is_exact)
        return place - clues->text;
    long column = 0;
    for (const char *at = clues->text + strspn(clues->text, " \t"); at < place; at++)
        column += strchr("[.+-*/", *at) ? 3 : 1;
    return column;
}

/** How badly a candidate fits. Its shape, constants and name outweigh its column. */
static long misfit(const bad_index *clues, const indexing *self)
{
    unsigned which = failing_subscript(self, clues->rank);
    char *end = NULL;
    int64_t constant = strtoll(self->marks[which] + 1, &end, 0);
    bool is_other_variable =
        clues->variable && strcmp(clues->variable, names_of(self, clues->rank).array.text) != 0;
    long distance = labs(column_of(clues, self->marks[which + 1]) - clues->check->column);
    return (distance < 2 * COLUMN_DOUBT ? distance : 2 * COLUMN_DOUBT) +
           RULED_OUT * (long)((self->count < clues->rank) + is_other_variable +
                              (*end == ']' && constant != clues->index));
}

/** The best fit, among the candidates that are not called `except`. */
static long best_fit(const bad_index *clues, const char *except, subscript_names *best)
{
    long least = LONG_MAX;
    for (const char *open = strchr(clues->text, '['); open; open = strchr(open + 1, '[')) {
        indexing next = indexing_at(clues->text, open);
        subscript_names names = names_of(&next, clues->rank);
        if (next.count && strcmp(names.array.text, except) != 0 && misfit(clues, &next) < least) {
            least = misfit(clues, &next);
            *best = names;
        }
    }
    return least;
}

static subscript_names find_array(const bad_index *clues)
{
    subscript_names best = {0};
    subscript_names rival = {0};
    long least = best_fit(clues, "", &best);
    long margin = best_fit(clues, best.array.text, &rival) - least;
    bool is_plain = margin > (clues->column_is_exact ? 0 : COLUMN_DOUBT);
    return is_plain ? best : (subscript_names){0};
}

static finding *describe(const bad_index *failed, subscript_names names)
{
    bool is_named = names.array.text[0];
    phrase array = is_named ? phrase_of("host array `%s`", names.array.text)
                            : phrase_of("one of this line's host arrays");
    phrase element = is_named ? phrase_of("%s[%" PRId64 "]", names.indexed.text, failed->index)
                              : phrase_of("index %" PRId64, failed->index);
    finding *report =
        finding_create(KIND_OUT_OF_BOUNDS, TOPIC_HOST, "index %" PRId64 " is out of bounds for %s",
                       failed->index, array.text);
    finding_at(report, failed->line.file, failed->line.line, "the host uses %s", element.text);
    finding_counts(report, "accesses");

    const char *quoted_type = failed->check->array_type->name;
    const char *first_extent = strchr(quoted_type, '[');
    uint64_t extent = first_extent ? strtoull(first_extent + 1, NULL, 10) : 0;
    phrase range = extent == 1
                       ? phrase_of("its only index is 0")
                       : phrase_of("its indexes run from 0 to %s", name_count(extent - 1).text);
    if (extent)
        finding_explain(report, "The type of %s is %.*s, so %s.",
                        is_named ? names.indexed.text : "the array", (int)strlen(quoted_type) - 2,
                        quoted_type + 1, range.text);
    return report;
}

bool bounds_explain(device *gpu, host_access access)
{
    if (!access.line.file || !same_line(access.line, latest.line))
        return false;
    if (unnamed) {
        host_object object = host_object_at(gpu, access.address);
        bad_index clues = latest;
        clues.variable = object.name.text;
        finding *named = describe(&clues, find_array(&clues));
        finding old = *unnamed;
        named->id = old.id;
        named->identity = old.identity;
        *unnamed = *named;
        *named = old;
        finding_free(named);
        reporter_revise(device_reporter(gpu), unnamed);
        unnamed = NULL;
    }
    return true;
}

bool bounds_have_failed(void)
{
    return latest.check;
}

void bounds_report(device *gpu, const bounds_check *check, uintptr_t index, ptx_position line)
{
    report_key key = {KIND_OUT_OF_BOUNDS, line, .subject = check->column, .topic = TOPIC_HOST};
    latest = (bad_index){check, index_value(check->index_type, index), .line = line};
    unnamed = NULL;
    if (reporter_repeat(device_reporter(gpu), key, 1))
        return;

    const char *extension = strrchr(check->file, '.');
    latest.column_is_exact = extension && (!strcmp(extension, ".c") || !strcmp(extension, ".cpp"));
    latest.text = source_text_at(line);
    for (const char *at = check->array_type->name; *at; at++)
        latest.rank += *at == '[';
    latest.rank += latest.rank == 0;
    subscript_names names = find_array(&latest);
    finding *report = describe(&latest, names);
    reporter_insert(device_reporter(gpu), key, report);
    unnamed = names.array.text[0] ? NULL : report;
}
