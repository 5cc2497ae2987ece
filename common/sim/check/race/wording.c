/** @file
 *  Says what kind of race a conflict is. All the conflicts of one kind on one array are one
 * finding. */
#include "base/text.h"
#include "sim/check/race/race.h"

#include <stdlib.h>
#include <string.h>

typedef enum race_form {
    LOST_UPDATE,
    BETWEEN_BLOCKS,
    IN_GLOBAL,
    TWO_WRITES,
    EARLY_READ,
    EARLY_WRITE,
    IN_WARP
} race_form;

static const struct {
    const char *topic, *explanation;
} forms[] = {
    [LOST_UPDATE] = {"lost-update", "Each reads the old value and then writes a new one, so one "
                                    "can overwrite the other's update."},
    [BETWEEN_BLOCKS] = {"blocks", "They are in different blocks, which may run in any order. "
                                  "__syncthreads() holds only one block."},
    [IN_GLOBAL] = {"global", "No __syncthreads() comes between them."},
    [TWO_WRITES] = {"shared-write-write",
                    "They write different values, and nothing decides which comes last."},
    [EARLY_READ] = {"shared-read-after-write", "No __syncthreads() comes between them."},
    [EARLY_WRITE] = {"shared-write-after-read", "No __syncthreads() comes between them, so the "
                                                "value may be overwritten before it is read."},
    [IN_WARP] = {"warp", "They are in one warp, but its lanes need not run in step, and nothing "
                         "makes one wait for the other."},
};

/** How far apart the two threads are. */
typedef enum reach { ONE_WARP, ONE_BLOCK, WHOLE_GRID } reach;

/** Two sites that have raced on one array. */
typedef struct race_pair {
    const site *sites[2];
    finding_key key;
    finding *item; /**< NULL if the race follows from an earlier error. */
    race_form form;
    reach widest; /**< Of its conflicts so far. */
} race_pair;

static const site *site_of_stamp(const race *self, stamp made)
{
    return self->sites[stamp_site(made)].site;
}

static bool is_shared(const conflict *found)
{
    return found->access->region->kind == REGION_SHARED;
}

static uint64_t block_behind(const race *self, const conflict *found, stamp made)
{
    return is_shared(found) ? found->access->by.block->number
                            : ordering_block_of(&self->order, made);
}

static stamp kept(const race *self, const conflict *found, shadow_table which)
{
    stamp made = found->cells->rows[which] ? shadow_get(found->cells, which, found->cell) : 0;
    return made >= self->order.launch_start ? made : 0;
}

/** Whether both threads read the cell by the same instruction and then write it. */
static bool is_lost_update(const race *self, const conflict *found)
{
    const warp_access *access = found->access;
    const site *own = access->by.site;
    const site *other = site_of_stamp(self, found->earlier);
    if (own->kind == ACCESS_UPDATE || other->kind == ACCESS_UPDATE || own->kind == other->kind)
        return false;
    bool reads_now = own->kind == ACCESS_READ;
    const site *read = reads_now ? own : other;
    uint64_t own_block = access->by.block->number;
    uint64_t other_block = block_behind(self, found, found->earlier);
    unsigned writer =
        reads_now ? stamp_thread(found->earlier) : access->by.warp * WARP_SIZE + found->lane;
    bool writer_read = false;
    for (shadow_table which = FIRST_READ; which <= OTHER_READ; which++) {
        stamp made = kept(self, found, which);
        writer_read |= stamp_site(made) == read->id && stamp_thread(made) == writer &&
                       block_behind(self, found, made) == (reads_now ? other_block : own_block);
    }
    unsigned other_lane = stamp_thread(found->earlier) - access->by.warp * WARP_SIZE;
    bool reader_writes = !reads_now && other_block == own_block && other_lane < WARP_SIZE &&
                         access->by.lanes & lane_bit(other_lane) &&
                         access->offsets[other_lane] == access->offsets[found->lane];
    return writer_read && (reader_writes || same_line(own->position, other->position));
}

/** Whether the read comes before the write in the program, whichever ran first here. */
static bool reads_first(const race *self, const conflict *found)
{
    if (found->access->by.site->kind != ACCESS_READ)
        return kept(self, found, LAST_WRITE) != 0;
    return self->sites[found->access->by.site->id].place <
           self->sites[stamp_site(found->earlier)].place;
}

static race_form form_of(const race *self, const conflict *found)
{
    if (is_lost_update(self, found))
        return LOST_UPDATE;
    if (!is_shared(found))
        return block_behind(self, found, found->earlier) == found->access->by.block->number
                   ? IN_GLOBAL
                   : BETWEEN_BLOCKS;
    const site *own = found->access->by.site;
    const site *other = site_of_stamp(self, found->earlier);
    if (own->kind == ACCESS_WRITE && other->kind == ACCESS_WRITE)
        return TWO_WRITES;
    return own->kind != ACCESS_UPDATE && other->kind != ACCESS_UPDATE && reads_first(self, found)
               ? EARLY_WRITE
               : EARLY_READ;
}

static void add_sides(const race *self, const conflict *found, race_form form, finding *item)
{
    const launch *config = self->base.config;
    const warp_access *access = found->access;
    const site *sites[2] = {site_of_stamp(self, found->earlier), access->by.site};
    const phrase threads[2] = {
        name_thread(config, block_behind(self, found, found->earlier),
                    stamp_thread(found->earlier)),
        name_thread(config, access->by.block->number, access->by.warp * WARP_SIZE + found->lane)};
    phrase element = name_element(config, access->region,
                                  (int64_t)(found->cell << found->cells->shift), access->size);
    bool swaps = sites[0]->kind != sites[1]->kind &&
                 (sites[0]->kind == ACCESS_READ) != (form == EARLY_WRITE || form == LOST_UPDATE);
    bool is_new = !item->location_count;
    for (unsigned i = 0; i < 2; i++) {
        unsigned side = i ^ swaps;
        if (is_new || !finding_names(item, sites[side]->position))
            finding_add(
                item, sites[side]->position,
                phrase_of("%s %s %s", threads[side].text, name_action(sites[side]), element.text));
    }
}

static bool same_array(finding_key a, finding_key b)
{
    return a.subject == b.subject && same_line(a.first, b.first);
}

/** Finds or makes the finding for two sites that race for the first time in this launch. */
static race_pair new_pair(race *self, const conflict *found, finding_key key)
{
    const launch *config = self->base.config;
    race_pair made = {{site_of_stamp(self, found->earlier), found->access->by.site},
                      key,
                      .form = form_of(self, found)};
    // Threads that are out of step, or that a shuffle gave garbage, race wherever they meet.
    if (reporter_find(self->base.context.findings,
                      (finding_key){"barrier-divergence", .subject = (uintptr_t)config->kernel}) ||
        checker_has_found(&self->base, "warp-mask", NULL))
        return made;
    for (const race_pair *known = self->pairs; known < self->pairs + self->pair_count; known++) {
        // One missing barrier or atomic makes several kinds of conflict, on lines that overlap.
        if (known->item && same_array(known->key, key) &&
            (finding_names(known->item, made.sites[0]->position) ||
             finding_names(known->item, made.sites[1]->position))) {
            made.form = known->form;
            break;
        }
    }
    made.key.kind = forms[made.form].topic;
    made.item = reporter_find(self->base.context.findings, made.key);
    if (made.item) {
        add_sides(self, found, made.form, made.item);
        return made;
    }
    made.item =
        finding_new(FINDING_ERROR, "race", forms[made.form].topic, "race on %s in kernel `%s`",
                    name_region(config, found->access->region).text, name_kernel(config));
    add_sides(self, found, made.form, made.item);
    finding_explain(made.item, "%s", forms[made.form].explanation);
    checker_say(&self->base, made.key, made.item, 1, "accesses");
    made.item->count = 0;
    return made;
}

static void reword(race *self, const race_pair *pair, race_form form)
{
    finding *item = pair->item;
    free(item->topic);
    free(item->explanation);
    item->type.topic = TOPIC_NONE; // OLD
    finding_type_parse(phrase_of("race/%s", forms[form].topic).text, &item->type);
    item->topic = text_format("%s", forms[form].topic);
    item->explanation = text_format("%s", forms[form].explanation);
    reporter_revise(self->base.context.findings, item);
}

/** Two threads of one warp would suggest a narrower fix than the race needs, and so would two of
 *  one block. So a conflict that reaches further becomes the finding's example. */
static void show_wider(race *self, race_pair *pair, const conflict *found, reach apart)
{
    finding *item = pair->item;
    bool is_widest =
        pair->form != LOST_UPDATE && pair->form != TWO_WRITES && item->location_count >= 2;
    for (const race_pair *other = self->pairs; other < self->pairs + self->pair_count; other++)
        is_widest &= other->item != item || other->widest < apart;
    pair->widest = apart;
    if (!is_widest || (apart < WHOLE_GRID && !strcmp(item->topic, forms[BETWEEN_BLOCKS].topic)))
        return;
    race_form form = apart == WHOLE_GRID ? BETWEEN_BLOCKS : pair->form;
    finding *wider = finding_new(FINDING_ERROR, "race", NULL, "race");
    add_sides(self, found, form, wider);
    for (size_t i = 0; i < item->location_count; i++) {
        const finding_location *old = &item->locations[i];
        ptx_position position = {.file = old->file, .line = old->line};
        if (!finding_names(wider, position))
            finding_add(wider, position, phrase_of("%s", old->detail));
    }
    finding replaced = *item;
    memcpy(item->locations, wider->locations, sizeof item->locations);
    item->location_count = wider->location_count;
    memcpy(wider->locations, replaced.locations, sizeof replaced.locations);
    wider->location_count = replaced.location_count;
    finding_free(wider);
    reword(self, pair, form);
}

void race_report(race *self, const conflict *found)
{
    const warp_access *access = found->access;
    const site *other = site_of_stamp(self, found->earlier);
    finding_key key = checker_array_key(&self->base, "race", access->region);
    race_pair *pair = self->pairs;
    while (pair < self->pairs + self->pair_count &&
           (pair->sites[0] != other || pair->sites[1] != access->by.site ||
            !same_array(pair->key, key)))
        pair++;
    if (pair == self->pairs + self->pair_count) {
        race_pair made = new_pair(self, found, key);
        APPEND(self->pairs, self->pair_count, made);
        pair = &self->pairs[self->pair_count - 1];
    }
    if (!pair->item)
        return;
    pair->item->count++;
    reach apart = pair->widest == WHOLE_GRID ||
                          block_behind(self, found, found->earlier) != access->by.block->number
                      ? WHOLE_GRID
                  : stamp_thread(found->earlier) / WARP_SIZE != access->by.warp ? ONE_BLOCK
                                                                                : ONE_WARP;
    if (apart > pair->widest)
        show_wider(self, pair, found, apart);
}

void race_conclude(race *self)
{
    bool crosses_warps = false;
    for (const race_pair *pair = self->pairs; pair < self->pairs + self->pair_count; pair++)
        crosses_warps |= pair->widest > ONE_WARP;
    for (const race_pair *pair = self->pairs;
         pair < self->pairs + self->pair_count && !crosses_warps; pair++) {
        bool counts_on_lockstep = pair->sites[0]->traits & SITE_VOLATILE ||
                                  extent_volume(self->base.config->block) >= WARP_SIZE;
        if (pair->item && pair->form != LOST_UPDATE && pair->form != TWO_WRITES &&
            counts_on_lockstep)
            reword(self, pair, IN_WARP);
    }
    free(self->pairs);
    self->pairs = NULL;
    self->pair_count = 0;
}
