#include "sim/check/reporter.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/** What the reporter remembers beside each finding. */
typedef struct entry {
    finding_key key;
    uint64_t written_count; /**< 0 until it has been written. */
    finding_severity written_severity;
    size_t written_locations;
    const char *written_message; /**< Only compared. */
} entry;

struct reporter {
    char *path;
    finding_list findings;
    entry *entries; /**< Parallel to `findings`. */
};

reporter *reporter_create(const char *path)
{
    reporter *self = allocate(1, sizeof *self);
    self->path = path ? text_format("%s", path) : NULL;
    return self;
}

void reporter_destroy(reporter *self)
{
    finding_list_clear(&self->findings);
    free(self->entries);
    free(self->path);
    free(self);
}

bool same_line(ptx_position a, ptx_position b)
{
    return a.line == b.line && (a.file == b.file || (a.file && b.file && !strcmp(a.file, b.file)));
}

static bool same_key(const finding_key *a, const finding_key *b)
{
    return a->subject == b->subject &&
           ((same_line(a->first, b->first) && same_line(a->other, b->other)) ||
            (same_line(a->first, b->other) && same_line(a->other, b->first))) &&
           !strcmp(a->kind, b->kind);
}

finding *reporter_find(reporter *self, finding_key key)
{
    for (size_t i = 0; i < self->findings.count; i++)
        if (same_key(&self->entries[i].key, &key))
            return self->findings.items[i];
    return NULL;
}

void reporter_add(reporter *self, finding_key key, finding *item)
{
    size_t count = self->findings.count;
    APPEND(self->entries, count, (entry){.key = key});
    item->id = (unsigned)count;
    finding_list_add(&self->findings, item);
}

void reporter_revise(reporter *self, finding_key key)
{
    for (size_t i = 0; i < self->findings.count; i++)
        if (same_key(&self->entries[i].key, &key))
            self->entries[i].written_count = 0;
}

const finding_list *reporter_findings(const reporter *self)
{
    return &self->findings;
}

/** A growing count is rewritten only when it has doubled, unless this is the last chance. */
static bool is_stale(const entry *known, const finding *item, bool exact)
{
    if (known->written_severity != item->severity || known->written_message != item->message ||
        known->written_locations != item->location_count)
        return true;
    return exact ? item->count != known->written_count : item->count >= 2 * known->written_count;
}

static void write_changes(reporter *self, bool exact)
{
    FILE *out = NULL;
    for (size_t i = 0; i < self->findings.count; i++) {
        const finding *item = self->findings.items[i];
        entry *known = &self->entries[i];
        if (!is_stale(known, item, exact))
            continue;
        if (!out && !(out = fopen(self->path, "ae")))
            return;
        json_t *object = finding_to_json(item);
        json_object_set_new(object, "id", json_integer(item->id));
        json_dumpf(object, out, JSON_COMPACT);
        fputc('\n', out);
        json_decref(object);
        *known =
            (entry){known->key, item->count, item->severity, item->location_count, item->message};
    }
    if (out)
        fclose(out);
}

void reporter_flush(reporter *self)
{
    if (self->path)
        write_changes(self, false);
}

void reporter_finish(reporter *self)
{
    if (self->path) {
        write_changes(self, true);
        return;
    }
    for (size_t i = 0; i < self->findings.count; i++)
        finding_print(stderr, self->findings.items[i], (finding_style){0});
}
