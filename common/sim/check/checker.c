#include "sim/check/checker.h"

report_key checker_line_key(const checker *self, finding_kind kind, const site *where)
{
    return (report_key){kind, where->position, .kernel = self->config->kernel};
}

report_key checker_array_key(const checker *self, finding_kind kind, const region *array)
{
    // Allocations that come from one line count as one array, and so do a local's many frames.
    bool is_placed = array->source.declared.line && array->kind != REGION_SHARED;
    uint64_t subject = array->kind == REGION_LOCAL ? (uintptr_t)array->source.name
                       : is_placed                 ? 0
                                                   : array->address;
    return (report_key){kind, array->source.declared, .subject = subject,
                        .kernel = self->config->kernel};
}

static finding *note_error(checker *self, finding *item)
{
    if (item && item->severity == FINDING_ERROR && self->faulty_launch != self->config->number) {
        self->faulty_launch = self->config->number;
        blame_kernel(self->context.findings, self->context.memory, self->config);
    }
    return item;
}

finding *checker_repeat(checker *self, report_key key, uint64_t count)
{
    return note_error(self, reporter_repeat(self->context.findings, key, count));
}

void checker_say(checker *self, report_key key, finding *item, uint64_t count, const char *things)
{
    item->count = count;
    finding_counts(item, things);
    reporter_insert(self->context.findings, key, item);
    // If this fails, so does the device's own flush after the launch, which can stop the run.
    reporter_flush(self->context.findings);
    note_error(self, item);
}

bool finding_names(const finding *item, ptx_position position)
{
    for (const finding_location *at = item->locations; at < item->locations + item->location_count;
         at++)
        if (same_line(position, (ptx_position){.file = at->file, .line = at->line}))
            return true;
    return false;
}
