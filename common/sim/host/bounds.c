#include "sim/host/bounds.h"

#include "sim/host/objects.h"
#include "sim/host/source_names.h"
#include "sim/host/subscripts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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
    finding *unnamed; /**< Its finding, if that is new and names no array. */
} bad_index;

static bad_index latest;

static int64_t index_value(const type_descriptor *type, uintptr_t bits)
{
    unsigned width = 1U << (type->info >> 1);
    if (width > 64)
        return *(const int64_t *)bits;
    return type->info & 1 ? (int64_t)(bits << (64 - width)) >> (64 - width) : (int64_t)bits;
}

static subscript_names names_of(const bad_index *failed, const char *variable)
{
    const char *extension = strrchr(failed->check->file, '.');
    subscript_clues clues = {
        .line = source_text_at(failed->line),
        .index = failed->index,
        .column = failed->check->column,
        .column_is_exact = extension && (!strcmp(extension, ".c") || !strcmp(extension, ".cpp")),
        .variable = variable,
    };
    for (const char *at = failed->check->array_type->name; *at; at++)
        clues.rank += *at == '[';
    clues.rank += clues.rank == 0;
    return subscript_find(&clues);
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
    if (latest.unnamed) {
        host_object object = host_object_at(gpu, access.address);
        finding *named = describe(&latest, names_of(&latest, object.name.text));
        finding unnamed = *latest.unnamed;
        named->id = unnamed.id;
        named->identity = unnamed.identity;
        *latest.unnamed = *named;
        *named = unnamed;
        finding_free(named);
        reporter_revise(device_reporter(gpu), latest.unnamed);
        latest.unnamed = NULL;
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
    latest = (bad_index){check, index_value(check->index_type, index), line, NULL};
    if (reporter_repeat(device_reporter(gpu), key, 1))
        return;
    subscript_names names = names_of(&latest, NULL);
    finding *report = describe(&latest, names);
    reporter_insert(device_reporter(gpu), key, report);
    latest.unnamed = names.array.text[0] ? NULL : report;
}
