#include "sim/record/choose.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CANDIDATES = 256, MOST_ARRAYS = 5 };

static bool is_at(const deed *access, const finding_location *at)
{
    const ptx_position *position = &access->site->position;
    return access->array && position->line == at->line && position->file && at->file &&
           strcmp(position->file, at->file) == 0;
}

static bool is_on_a_line_of(const deed *access, const finding *item)
{
    for (size_t i = 0; i < item->location_count; i++)
        if (is_at(access, &item->locations[i]))
            return true;
    return false;
}

/** Whether the detail has these words, and not just the start of a longer number. */
static bool mentions(const finding_location *at, phrase words)
{
    const char *found = at->detail ? strstr(at->detail, words.text) : NULL;
    return found && !isdigit((unsigned char)found[strlen(words.text)]);
}

typedef struct candidates {
    moment items[MOST_CANDIDATES];
    size_t count;
} candidates;

/** The accesses that fit a location's words. In a loop there may be several. */
static void find_quoted(const history *past, const finding_location *at, candidates *found)
{
    const launch *config = past->config;
    found->count = 0;
    FOR_DEEDS (each, past) {
        if (!is_at(each, at) || each->is_fault || !mentions(at, name_block(config, each->block)) ||
            !mentions(at, phrase_of("%s", name_action(each->site))))
            continue;
        FOR_LANES_IN (lane, each->lanes) {
            moment candidate = {each, lane};
            if (found->count < MOST_CANDIDATES &&
                mentions(at, name_thread(config, each->block, moment_thread(candidate))) &&
                mentions(at, name_element(config, each->array, each->offsets[lane], each->size)))
                found->items[found->count++] = candidate;
        }
    }
}

static bool is_unordered(const deed *a, const deed *b)
{
    return a->array == b->array && (a->block != b->block || a->interval == b->interval);
}

static picture picture_of_race(const history *past, const finding *item)
{
    if (item->location_count < 2)
        return (picture){0};
    candidates first, second;
    find_quoted(past, &item->locations[0], &first);
    find_quoted(past, &item->locations[1], &second);
    for (size_t i = 0; i < first.count; i++)
        for (size_t j = 0; j < second.count; j++)
            if (is_unordered(first.items[i].deed, second.items[j].deed))
                return scene_pair(past, first.items[i], second.items[j], true);
    return (picture){0};
}

static moment lowest_of(const deed *access, lane_mask lanes)
{
    return (moment){access, first_lane(lanes)};
}

static picture picture_of_stray(const history *past, const finding *item, scene_marks marks)
{
    FOR_DEEDS (each, past) {
        lane_mask wrong = marks == MARK_UNSET ? each->unset : each->is_fault ? each->lanes : 0;
        if (wrong && is_on_a_line_of(each, item))
            return scene_elements(past, lowest_of(each, wrong), marks);
    }
    return (picture){0};
}

static picture picture_of_loss(const history *past, const finding *item)
{
    // The oldest block may have lost its start from the history, so take the newest.
    const deed *store = NULL;
    FOR_DEEDS (each, past)
        if (is_on_a_line_of(each, item) && each->array->kind == REGION_SHARED &&
            each->site->kind == ACCESS_WRITE)
            store = each;
    return store ? scene_tree(past, store) : (picture){0};
}

/** Bytes between its first lane's element and its last's. */
static int64_t spread_of(const deed *access)
{
    unsigned last = 31 - (unsigned)__builtin_clz(access->lanes);
    return llabs(access->offsets[last] - access->offsets[first_lane(access->lanes)]);
}

/** Keeps the more wasteful access, or else the one with more lanes, or else the more strided. */
static void keep_worse(const deed **worst, const deed *other)
{
    int64_t excess = *worst ? (int)scene_waste(other) - (int)scene_waste(*worst) : 1;
    if (excess == 0)
        excess = (int)lane_count(other->lanes) - (int)lane_count((*worst)->lanes);
    if (excess == 0)
        excess = spread_of(other) - spread_of(*worst);
    if (excess > 0)
        *worst = other;
}

static picture picture_of_waste(const history *past, const finding *item, bool in_shared)
{
    const deed *worst = NULL;
    FOR_DEEDS (each, past)
        if (is_on_a_line_of(each, item) && !each->is_fault &&
            (each->array->kind == REGION_SHARED) == in_shared)
            keep_worse(&worst, each);
    picture made = worst ? scene_warp(past, worst) : (picture){0};
    made.rank = RANK_SLOW;
    return made;
}

picture picture_of_finding(const history *past, const finding *item)
{
    if (strcmp(item->kind, "race") == 0)
        return picture_of_race(past, item);
    if (strcmp(item->kind, "unread-write") == 0)
        return picture_of_loss(past, item);
    if (strcmp(item->kind, "uncoalesced") == 0)
        return picture_of_waste(past, item, false);
    if (strcmp(item->kind, "bank-conflict") == 0)
        return picture_of_waste(past, item, true);
    return picture_of_stray(past, item,
                            strcmp(item->kind, "uninitialized") == 0 ? MARK_UNSET : MARK_FAULTS);
}

/** The first read of a value that another thread stored before a barrier. */
static picture picture_of_exchange(const history *past, const deed *within)
{
    hash_table stores = {.record_size = sizeof(moment)};
    picture made = {0};
    FOR_DEEDS (each, past) {
        bool is_relevant =
            each->array == within->array && each->block == within->block && !each->is_fault;
        FOR_LANES_IN (lane, is_relevant && !made.svg ? each->lanes : 0) {
            moment now = {each, lane};
            moment *store = table_record(&stores, &each->offsets[lane], sizeof *each->offsets);
            if (each->site->kind != ACCESS_READ)
                *store = now;
            else if (!made.svg && store->deed && store->deed->interval < each->interval &&
                     moment_thread(*store) != moment_thread(now))
                made = scene_pair(past, *store, now, false);
        }
    }
    table_clear(&stores);
    return made;
}

/** Only the checker knows whether a sum that is never read matters, so a loss waits for it. */
static void send_unless_loss(FILE *out, picture made)
{
    if (made.svg && made.rank != RANK_LOSS)
        picture_send(out, made);
    else
        picture_free(made);
}

/** A line that reads an array twice, as a stencil does, makes the most telling picture. */
static bool is_second_read(const deed *previous, const deed *next)
{
    return previous->site != next->site && previous->site->kind == ACCESS_READ &&
           next->site->kind == ACCESS_READ &&
           previous->site->position.line == next->site->position.line;
}

static void survey_array(const history *past, const deed *first, FILE *out)
{
    const deed *worst = first;
    const deed *previous = first;
    const deed *richest = NULL;
    FOR_DEEDS (each, past) {
        if (each->array != first->array || each->block != first->block || each->is_fault)
            continue;
        keep_worse(&worst, each);
        if (!richest && is_second_read(previous, each))
            richest = previous;
        previous = each;
    }
    richest = richest ? richest : first;
    picture_send(out, scene_elements(past, lowest_of(richest, richest->lanes), MARK_NOTHING));
    picture_send(out, scene_warp(past, worst));
    if (first->array->kind == REGION_SHARED) {
        send_unless_loss(out, scene_tree(past, first));
        send_unless_loss(out, picture_of_exchange(past, first));
    }
}

void survey_block(const history *past, uint64_t block, FILE *out)
{
    const region *arrays[MOST_ARRAYS];
    size_t count = 0;
    FOR_DEEDS (each, past) {
        size_t known = 0;
        while (known < count && arrays[known] != each->array)
            known++;
        if (!each->array || each->block != block || each->is_fault || known < count ||
            count == MOST_ARRAYS)
            continue;
        arrays[count++] = each->array;
        survey_array(past, each, out);
    }
}
