/** @file
 *  A read that comes too early finds nothing written, so these findings wait for the end of the
 *  launch, and are dropped if a race or another error explains them. */
#include "base/text.h"
#include "sim/check/checker.h"

#include <stdlib.h>
#include <string.h>

typedef struct pending {
    finding_key key;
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

static const char *topic_of(const unset_origin *origin)
{
    if (is_private(origin))
        return "local";
    if (origin->memory.kind == REGION_SHARED)
        return "shared";
    return origin->memory.unset_count < origin->memory.size ? "global-partial" : "global";
}

static void explain(finding *item, const unset_origin *origin)
{
    const region *array = &origin->memory;
    if (is_private(origin))
        finding_explain(
            item, "A local variable starts with whatever its register or memory held before.");
    else if (array->kind == REGION_SHARED)
        finding_explain(item, "Shared memory starts with whatever an earlier block left in it.");
    else if (array->unset_count < array->size)
        finding_explain(item, "Only %s of its %s had been written.",
                        name_count(array->size - array->unset_count).text,
                        name_amount(array->size, "byte").text);
    else
        finding_explain(
            item,
            "Newly allocated memory is not cleared, even though it often happens to hold zeros.");
}

static finding *describe(const launch *config, const warp_event *by, unset_use use,
                         const unset_origin *origin)
{
    const launch *reading = &origin->config;
    const region *array = &origin->memory;
    phrase what = name_region(reading, array);
    phrase element =
        name_element(reading, array, (int64_t)origin->offset, origin->size ? origin->size : 1);
    if (is_private(origin) && (origin->cause == ORIGIN_REGISTER || !array->source.name)) {
        what = array->source.name ? phrase_of("variable `%s`", array->source.name)
                                  : phrase_of("local variable");
        element = phrase_of("%s", array->source.name ? array->source.name : "a variable");
    }
    finding *item =
        finding_new(FINDING_ERROR, "uninitialized", topic_of(origin),
                    "uninitialized value from %s in kernel `%s`", what.text, name_kernel(reading));
    finding_add(item, origin->site->position,
                phrase_of("%s reads %s, which nothing has written",
                          name_thread(reading, origin->block, origin->thread).text, element.text));
    if (by->site != origin->site)
        finding_add(item, by->site->position, name_unset_use(config, by, use));
    if (!is_private(origin) && array->kind != REGION_SHARED)
        finding_add(item, array->source.declared, phrase_of("it was allocated here"));
    explain(item, origin);
    return item;
}

static void on_unset_use(observer *base, const warp_event *by, unset_use use,
                         const unset_origin *origin)
{
    uninitialized *self = (uninitialized *)base;
    // CUB and its kin pad partial tiles with garbage of their own, and branch on it harmlessly.
    bool is_librarys = origin->site->in_library && by->site->in_library &&
                       (is_private(origin) || origin->memory.kind == REGION_SHARED) &&
                       use == USE_BRANCH;
    if (origin->cause == ORIGIN_ABSENT_LANE || is_librarys)
        return;
    finding_key key = {"uninitialized", .first = origin->site->position,
                       .other = origin->memory.source.declared};
    for (pending *known = self->found; known < self->found + self->count; known++) {
        if (known->origin == origin ||
            (same_line(known->key.first, key.first) && same_line(known->key.other, key.other))) {
            known->item->count++;
            return;
        }
    }
    APPEND(self->found, self->count,
           (pending){key, describe(self->base.config, by, use, origin), origin});
}

static bool is_explained(const checker *self, const pending *found)
{
    if (is_private(found->origin))
        return false;
    const finding_list *others = reporter_findings(self->context.findings);
    for (size_t i = 0; i < others->count; i++) {
        const finding *other = others->items[i];
        if ((!strcmp(other->kind, "race") || !strcmp(other->kind, "stream-race")) &&
            finding_names(other, found->key.first))
            return true;
    }
    if (found->origin->memory.kind == REGION_SHARED)
        return checker_has_found(self, "barrier-divergence", NULL) ||
               checker_has_found(self, "out-of-bounds", "dynamic-shared");
    // Work that failed has left its output unwritten.
    return checker_has_found(self, "api-error", "launch") ||
           checker_has_found(self, "api-error", "copy") ||
           checker_has_found(self, "out-of-bounds", "copy");
}

static void on_launch_end(observer *base, const launch_result *result)
{
    (void)result;
    uninitialized *self = (uninitialized *)base;
    for (pending *found = self->found; found < self->found + self->count; found++) {
        // One array that nobody filled is one mistake, however many lines read it.
        finding_key key =
            is_private(found->origin)
                ? found->key
                : checker_array_key(&self->base, found->key.kind, &found->origin->memory);
        bool is_consequence = is_explained(&self->base, found);
        finding *known =
            is_consequence ? NULL : checker_repeat(&self->base, key, found->item->count);
        if (known && !finding_names(known, found->key.first) && found->item->location_count)
            finding_add(known, found->key.first, phrase_of("%s", found->item->locations[0].detail));
        if (known || is_consequence)
            finding_free(found->item);
        else
            checker_say(&self->base, key, found->item, found->item->count, "uses of such values");
    }
    free(self->found);
    self->found = NULL;
    self->count = 0;
}

checker *uninitialized_checker(void)
{
    return checker_new(sizeof(uninitialized),
                       (observer){.on_unset_use = on_unset_use, .on_launch_end = on_launch_end});
}
