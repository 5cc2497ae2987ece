#include "sim/check/checker.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static void keep_launch(observer *self, const launch *config)
{
    ((checker *)self)->config = config;
}

static void free_checker(observer *self)
{
    free(self);
}

checker *checker_new(size_t size, observer callbacks)
{
    checker *made = allocate(1, size);
    made->observer = callbacks;
    if (!callbacks.on_launch)
        made->observer.on_launch = keep_launch;
    if (!callbacks.destroy)
        made->observer.destroy = free_checker;
    return made;
}

finding *checker_repeat(checker *self, finding_key key, uint64_t count)
{
    finding *known = reporter_find(self->context.findings, key);
    if (known)
        known->count += count;
    return known;
}

void checker_say(checker *self, finding_key key, finding *item, uint64_t count, const char *things)
{
    item->count = count;
    if (things)
        finding_counts(item, things);
    reporter_add(self->context.findings, key, item);
    reporter_flush(self->context.findings);
}

finding_key checker_array_key(const checker *self, const char *kind, const region *array)
{
    // Allocations that come from one line count as one array, and so do a local's many frames.
    bool is_placed = array->source.declared.line && array->kind != REGION_SHARED;
    uint64_t subject = array->kind == REGION_LOCAL ? (uintptr_t)array->source.name
                       : is_placed                 ? 0
                                                   : array->address;
    return (finding_key){kind, array->source.declared,
                         .subject = subject ^ (uintptr_t)self->config->kernel << 16};
}

bool checker_has_found(const checker *self, const char *kind, const char *topic)
{
    const finding_list *found = reporter_findings(self->context.findings);
    for (size_t i = 0; i < found->count; i++) {
        const finding *item = found->items[i];
        if (item->severity == FINDING_ERROR && !strcmp(item->kind, kind) &&
            (!topic || (item->topic && !strcmp(item->topic, topic))))
            return true;
    }
    return false;
}

void finding_add(finding *item, ptx_position position, phrase detail)
{
    if (position.file)
        finding_at(item, position.file, position.line, "%s", detail.text);
}

bool finding_names(const finding *item, ptx_position position)
{
    for (size_t i = 0; i < item->location_count; i++)
        if (same_line(position, (ptx_position){.file = item->locations[i].file,
                                               .line = item->locations[i].line}))
            return true;
    return false;
}

phrase name_fault(const launch *config, const access_fault *fault)
{
    int64_t offset = (int64_t)(fault->address - fault->region->address);
    return phrase_of("%s %s %s", name_first_thread(config, &fault->by).text,
                     name_action(fault->by.site),
                     name_element(config, fault->region, offset, fault->size).text);
}
