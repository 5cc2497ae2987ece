#include "sim/host/bounds.h"

#include "sim/host/host_lines.h"
#include "sim/host/host_objects.h"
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
typedef struct bounds_check {
    const char *file;
    uint32_t line;
    uint32_t column;
    const type_descriptor *array_type;
    const type_descriptor *index_type;
} bounds_check;

typedef struct bounds_failure {
    const bounds_check *check;
    int64_t index;
    ptx_position line;
    finding *unnamed; /**< Its finding, if that is new and names no array. */
} bounds_failure;

static bounds_failure latest;

static int64_t index_value(const type_descriptor *type, uintptr_t bits)
{
    unsigned width = 1U << (type->info >> 1);
    if (width > 64)
        return *(const int64_t *)bits;
    return type->info & 1 ? (int64_t)(bits << (64 - width)) >> (64 - width) : (int64_t)bits;
}

static subscript_names names_of(const bounds_failure *failed, const char *variable)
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

static finding *describe(const bounds_failure *failed, subscript_names names)
{
    bool is_named = names.array.text[0];
    phrase array = is_named ? phrase_of("host array `%s`", names.array.text)
                            : phrase_of("one of this line's host arrays");
    phrase element = is_named ? phrase_of("%s[%" PRId64 "]", names.indexed.text, failed->index)
                              : phrase_of("index %" PRId64, failed->index);
    finding *report =
        finding_new(FINDING_ERROR, "out-of-bounds", "host",
                    "index %" PRId64 " is out of bounds for %s", failed->index, array.text);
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
    if (!access.line.file || access.line.file != latest.line.file ||
        access.line.line != latest.line.line)
        return false;
    if (latest.unnamed) {
        host_object object = host_object_at(gpu, access.address);
        finding *named = describe(&latest, names_of(&latest, object.name.text));
        finding unnamed = *latest.unnamed;
        named->id = unnamed.id;
        *latest.unnamed = *named;
        *named = unnamed;
        finding_free(named);
        latest.unnamed = NULL;
    }
    return true;
}

/** Takes the place of UBSan's own handler, which reports each place once and names no array. */
void __ubsan_handle_out_of_bounds(const bounds_check *check, uintptr_t index)
{
    HOLD_DEVICE(gpu, NULL);
    ptx_position line = host_line_of(__builtin_return_address(0));
    latest = (bounds_failure){check, index_value(check->index_type, index),
                              line.file ? line : host_line(), NULL};
    gpu->host_is_damaged = true;
    finding_key key = {.kind = "host: index", .first = latest.line, .subject = check->column};
    finding *known = reporter_find(gpu->findings, key);
    if (known) {
        known->count++;
        return;
    }
    subscript_names names = names_of(&latest, NULL);
    finding *report = describe(&latest, names);
    reporter_add(gpu->findings, key, report);
    latest.unnamed = names.array.text[0] ? NULL : report;
}
