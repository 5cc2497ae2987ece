/** @file
 *  A read that comes too early finds nothing written, so these findings wait for the end of the
 *  launch, and are dropped if a race or another error explains them. */
#include "base/text.h"
#include "sim/check/checker.h"

typedef struct pending {
    finding *item;
    const unset_origin *origin;
} pending;

typedef struct uninitialized {
    checker base;
    pending *found;
    size_t count;
} uninitialized;

static bool is_private(const unset_origin *origin)
{
    return origin->cause == ORIGIN_REGISTER || origin->memory.kind == REGION_LOCAL;
}

static finding_topic topic_of(const unset_origin *origin)
{
    if (is_private(origin))
        return TOPIC_LOCAL;
    if (origin->memory.kind == REGION_SHARED)
        return TOPIC_SHARED;
    return origin->memory.unset_count < origin->memory.size ? TOPIC_GLOBAL_PARTIAL : TOPIC_GLOBAL;
}

static const char *const explanations[] = {
    [TOPIC_LOCAL] = "A local variable starts with whatever its register or memory held before.",
    [TOPIC_SHARED] = "Shared memory starts with whatever an earlier block left in it.",
    [TOPIC_GLOBAL] =
        "Newly allocated memory is not cleared, even though it often happens to hold zeros.",
};

static finding *describe(const launch *config, const warp_event *by, unset_use use,
                         const unset_origin *origin)
{
    const launch *reading = &origin->config;
    const region *array = &origin->memory;
    phrase what = name_region(reading, array);
    finding_location read = locate_thread(reading, origin->site, origin->block, origin->thread);
    read.action = ACTION_READ;
    if (is_private(origin) && (origin->cause == ORIGIN_REGISTER || !array->source.name)) {
        read.array = array->source.name;
        read.element.is_known = read.array;
        what = read.array ? phrase_of("variable `%s`", read.array) : phrase_of("local variable");
    } else {
        locate_element(&read, reading, array, (int64_t)origin->offset,
                       origin->size ? origin->size : 1);
    }
    finding_topic topic = topic_of(origin);
    finding *item = kernel_finding(reading, KIND_UNINITIALIZED, topic,
                                   "uninitialized value from %s", what.text);
    finding_add(item, read, "%s, which nothing has written",
                read.element.is_known ? "" : "a variable");
    if (by->site != origin->site)
        finding_add(item, locate_event(config, by), "%s", name_unset_use(use));
    if (topic == TOPIC_GLOBAL || topic == TOPIC_GLOBAL_PARTIAL)
        finding_add(item, locate_line(NULL, array->source.declared), "it was allocated here");
    if (topic == TOPIC_GLOBAL_PARTIAL)
        finding_explain(item, "Only %s of its %s had been written.",
                        name_count(array->size - array->unset_count).text,
                        name_amount(array->size, "byte").text);
    else
        finding_explain(item, "%s", explanations[topic]);
    return item;
}

static void on_unset_use(observer *base, const warp_event *by, unset_use use,
                         const unset_origin *origin)
{
    uninitialized *self = (uninitialized *)base;
    reporter *findings = self->base.context.findings;
    // CUB and its kin pad partial tiles with garbage of their own, and branch on it harmlessly.
    bool is_librarys = origin->site->in_library && by->site->in_library &&
                       (is_private(origin) || origin->memory.kind == REGION_SHARED) &&
                       use == USE_BRANCH;
    if (origin->cause == ORIGIN_ABSENT_LANE || is_librarys)
        return;
    // Arrays from one allocating line are one, unless an error explains only one of them.
    for (pending *known = self->found; known < self->found + self->count; known++) {
        const unset_origin *other = known->origin;
        if (other == origin ||
            (same_line(other->site->position, origin->site->position) &&
             same_line(other->memory.source.declared, origin->memory.source.declared) &&
             is_unset_explained(findings, other) == is_unset_explained(findings, origin))) {
            known->item->count++;
            return;
        }
    }
    APPEND(self->found, self->count,
           (pending){describe(self->base.config, by, use, origin), origin});
}

static void conclude(checker *self, finding *item, const unset_origin *origin)
{
    // One array that nobody filled is one mistake, however many lines read it.
    report_key key = checker_array_key(self, KIND_UNINITIALIZED, &origin->memory);
    if (is_private(origin)) {
        key = (report_key){key.kind, origin->site->position, origin->memory.source.declared,
                           .kernel = origin->config.kernel};
    }
    finding *known = checker_repeat(self, key, item->count);
    if (!known) {
        checker_say(self, key, item, item->count, "uses of such values");
        return;
    }
    if (origin->site->position.file && !finding_names(known, origin->site->position))
        finding_copy_location(known, &item->locations[0]);
    finding_free(item);
}

static void on_launch_end(observer *base, UNUSED const launch_result *result)
{
    uninitialized *self = (uninitialized *)base;
    for (pending *found = self->found; found < self->found + self->count; found++) {
        if (is_unset_explained(self->base.context.findings, found->origin))
            finding_free(found->item);
        else
            conclude(&self->base, found->item, found->origin);
    }
    free(self->found);
    self->found = NULL;
    self->count = 0;
}

const checker_class uninitialized_checker = {
    sizeof(uninitialized),
    .callbacks = {.on_unset_use = on_unset_use, .on_launch_end = on_launch_end}};
