#include "sim/record/choose.h"

#include "sim/record/scene_tree.h"
#include "sim/record/scene_warp.h"
#include "sim/record/scene_wiring.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CANDIDATES = 256, MOST_ARRAYS = 5 };

static bool is_at(const history_entry *access, const finding_location *at)
{
    const ptx_position *position = &access->site->position;
    return access->array && position->line == at->line && position->file && at->file &&
           strcmp(position->file, at->file) == 0;
}

static bool is_on_a_line_of(const history_entry *access, const finding *item)
{
    for (size_t i = 0; i < item->location_count; i++)
        if (is_at(access, &item->locations[i]))
            return true;
    return false;
}

typedef struct candidates {
    lane_access items[MOST_CANDIDATES];
    size_t count;
} candidates;

/** The accesses that a location describes. In a loop there may be several. */
static void find_described(const history *past, const finding_location *at, candidates *found)
{
    found->count = 0;
    if (!at->thread.is_known || !at->element.is_known)
        return;
    unsigned lane = (unsigned)at->thread.flat % WARP_SIZE;
    FOR_ACCESSES (each, past)
        if (is_at(each, at) && !each->is_fault && action_of(each->site) == at->action &&
            each->block == (uint64_t)at->block.flat && each->warp == at->thread.flat / WARP_SIZE &&
            (each->lanes & lane_bit(lane)) && each->array->address == at->allocation &&
            (uint64_t)(at->offset - each->offsets[lane]) < each->size &&
            found->count < MOST_CANDIDATES)
            found->items[found->count++] = (lane_access){each, lane};
}

static bool is_unordered(const history_entry *a, const history_entry *b)
{
    return a->array == b->array && (a->block != b->block || a->interval == b->interval);
}

static scene *scene_of_race(const history *past, const finding *item)
{
    if (item->location_count < 2)
        return NULL;
    candidates first, second;
    find_described(past, &item->locations[0], &first);
    find_described(past, &item->locations[1], &second);
    for (size_t i = 0; i < first.count; i++)
        for (size_t j = 0; j < second.count; j++)
            if (is_unordered(first.items[i].access, second.items[j].access))
                return scene_pair(past, first.items[i], second.items[j], true);
    return NULL;
}

static lane_access lowest_of(const history_entry *access, lane_mask lanes)
{
    return (lane_access){access, first_lane(lanes)};
}

static scene *scene_of_stray(const history *past, const finding *item, scene_marks marks)
{
    FOR_ACCESSES (each, past) {
        lane_mask wrong = marked_lanes(each, marks);
        if (wrong && is_on_a_line_of(each, item))
            return scene_elements(past, lowest_of(each, wrong), marks);
    }
    return NULL;
}

static scene *scene_of_loss(const history *past, const finding *item)
{
    // The oldest block may have lost its start from the history, so take the newest.
    const history_entry *store = NULL;
    FOR_ACCESSES (each, past)
        if (is_on_a_line_of(each, item) && each->array->kind == REGION_SHARED &&
            each->site->kind == ACCESS_WRITE)
            store = each;
    return store ? scene_tree(past, store) : NULL;
}

/** Bytes between its first lane's element and its last's. */
static int64_t spread_of(const history_entry *access)
{
    unsigned last = 31 - (unsigned)__builtin_clz(access->lanes);
    return llabs(access->offsets[last] - access->offsets[first_lane(access->lanes)]);
}

/** Keeps the more wasteful access, or else the one with more lanes, or else the more strided. */
static void keep_worse(const history_entry **worst, const history_entry *other)
{
    int64_t excess = *worst ? access_waste(other) - access_waste(*worst) : 1;
    if (excess == 0)
        excess = (int)lane_count(other->lanes) - (int)lane_count((*worst)->lanes);
    if (excess == 0)
        excess = spread_of(other) - spread_of(*worst);
    if (excess > 0)
        *worst = other;
}

static scene *scene_of_waste(const history *past, const finding *item, bool in_shared)
{
    const history_entry *worst = NULL;
    FOR_ACCESSES (each, past)
        if (is_on_a_line_of(each, item) && !each->is_fault &&
            (each->array->kind == REGION_SHARED) == in_shared)
            keep_worse(&worst, each);
    return worst ? scene_warp(past, worst, RANK_SLOW) : NULL;
}

scene *scene_of_finding(const history *past, const finding *item)
{
    switch (item->type.kind) {
    case KIND_RACE:
        return scene_of_race(past, item);
    case KIND_UNREAD_WRITE:
        return scene_of_loss(past, item);
    case KIND_UNCOALESCED:
    case KIND_BANK_CONFLICT:
        return scene_of_waste(past, item, item->type.kind == KIND_BANK_CONFLICT);
    case KIND_UNINITIALIZED:
        return scene_of_stray(past, item, MARK_UNSET);
    default:
        return scene_of_stray(past, item, MARK_FAULTS);
    }
}

/** The first read of a value that another thread stored before a barrier. */
static scene *scene_of_exchange(const history *past, const history_entry *within)
{
    hash_table stores = {.record_size = sizeof(lane_access)};
    scene *made = NULL;
    FOR_ACCESSES (each, past) {
        bool is_relevant =
            each->array == within->array && each->block == within->block && !each->is_fault;
        FOR_LANES_IN (lane, is_relevant && !made ? each->lanes : 0) {
            lane_access now = {each, lane};
            lane_access *store = table_record(&stores, &each->offsets[lane], sizeof *each->offsets);
            if (each->site->kind != ACCESS_READ)
                *store = now;
            else if (!made && store->access && store->access->interval < each->interval &&
                     lane_thread(*store) != lane_thread(now))
                made = scene_pair(past, *store, now, false);
        }
    }
    table_clear(&stores);
    return made;
}

/** Only the checker knows whether a sum that is never read matters, so a loss waits for it. */
static void send_unless_loss(int file, scene *made)
{
    if (made && made->rank != RANK_LOSS)
        scene_write(file, made);
    scene_free(made);
}

/** A line that reads an array twice, as a stencil does, makes the most telling picture. */
static bool is_second_read(const history_entry *previous, const history_entry *next)
{
    return previous->site != next->site && previous->site->kind == ACCESS_READ &&
           next->site->kind == ACCESS_READ &&
           previous->site->position.line == next->site->position.line;
}

static void survey_array(const history *past, const history_entry *first, int file)
{
    const history_entry *worst = first;
    const history_entry *previous = first;
    const history_entry *richest = NULL;
    FOR_ACCESSES (each, past) {
        if (each->array != first->array || each->block != first->block || each->is_fault)
            continue;
        keep_worse(&worst, each);
        if (!richest && is_second_read(previous, each))
            richest = previous;
        previous = each;
    }
    richest = richest ? richest : first;
    send_unless_loss(file, scene_elements(past, lowest_of(richest, richest->lanes), MARK_NOTHING));
    send_unless_loss(file, scene_warp(past, worst, RANK_DETAIL));
    if (first->array->kind == REGION_SHARED) {
        send_unless_loss(file, scene_tree(past, first));
        send_unless_loss(file, scene_of_exchange(past, first));
    }
}

void survey_block(const history *past, uint64_t block, int file)
{
    const region *arrays[MOST_ARRAYS];
    size_t count = 0;
    FOR_ACCESSES (each, past) {
        size_t known = 0;
        while (known < count && arrays[known] != each->array)
            known++;
        if (!each->array || each->block != block || each->is_fault || known < count ||
            count == MOST_ARRAYS)
            continue;
        arrays[count++] = each->array;
        survey_array(past, each, file);
    }
}
