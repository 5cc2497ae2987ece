#include "sim/record/scene_warp.h"

#include "base/text.h"
#include "sim/check/cost.h"

#include <string.h>

enum { WORD = 4, SECTOR_WORDS = SECTOR_BYTES / WORD, MOST_WORDS = WARP_SIZE * SECTOR_WORDS };

/** The words of memory that some lanes want, in order of address. */
typedef struct word_list {
    struct wanted_word {
        uint64_t number;
        lane_mask lanes;
    } items[MOST_WORDS];
    size_t count;
} word_list;

typedef struct word_layout {
    warp_word words[MOST_WORDS];
    size_t count;
    warp_cost cost;
} word_layout;

static void add_word(word_list *words, uint64_t number, unsigned lane)
{
    size_t place = words->count;
    while (place > 0 && words->items[place - 1].number >= number)
        place--;
    struct wanted_word *slot = &words->items[place];
    if (place == words->count || slot->number != number) {
        memmove(slot + 1, slot, (words->count++ - place) * sizeof *slot);
        *slot = (struct wanted_word){number, 0};
    }
    slot->lanes |= lane_bit(lane);
}

static void list_words(const history_entry *access, lane_mask lanes, word_list *words)
{
    words->count = 0;
    FOR_LANES_IN (lane, lanes)
        for (uint32_t byte = 0; byte < access->size; byte += WORD)
            add_word(words,
                     (access->array->address + (uint64_t)access->offsets[lane] + byte) / WORD,
                     lane);
}

static void place_word(word_layout *self, lane_mask lanes, warp_word place)
{
    place.lane = (uint8_t)first_lane(lanes);
    place.has_more = lane_count(lanes) > 1;
    self->words[self->count++] = place;
}

static void place_in_sectors(word_layout *self, const history_entry *access)
{
    word_list words;
    list_words(access, access->lanes, &words);
    for (size_t i = 0; i < words.count; i++) {
        uint64_t number = words.items[i].number;
        if (i == 0 || number / SECTOR_WORDS != words.items[i - 1].number / SECTOR_WORDS)
            self->cost.actual++;
        place_word(
            self, words.items[i].lanes,
            (warp_word){.column = (uint8_t)(self->cost.actual - 1), .row = number % SECTOR_WORDS});
    }
    self->cost.ideal = (uint16_t)((words.count + SECTOR_WORDS - 1) / SECTOR_WORDS);
}

/** Groups of lanes are served in turn, and a bank gives one word in each pass. */
static void place_in_banks(word_layout *self, const history_entry *access)
{
    unsigned group =
        cost_lanes_in_a_pass(&(warp_access){.by = {.lanes = access->lanes, .site = access->site},
                                            .offsets = (const uint64_t *)access->offsets,
                                            .size = access->size});
    for (unsigned first = 0; first < WARP_SIZE; first += group) {
        word_list words;
        list_words(access, access->lanes & ALL_LANES >> (WARP_SIZE - group) << first, &words);
        uint8_t depths[BANKS] = {0};
        unsigned earlier = self->cost.actual;
        for (size_t i = 0; i < words.count; i++) {
            uint8_t bank = words.items[i].number % BANKS;
            uint8_t pass = (uint8_t)(earlier + depths[bank]++);
            place_word(self, words.items[i].lanes,
                       (warp_word){.column = bank, .row = pass, .is_conflict = pass > earlier});
            if (pass == self->cost.actual)
                self->cost.actual++;
        }
        if (words.count > 0)
            self->cost.ideal++;
    }
}

static word_layout layout_of(const history_entry *access)
{
    word_layout layout = {0};
    if (access->array->kind == REGION_SHARED)
        place_in_banks(&layout, access);
    else
        place_in_sectors(&layout, access);
    return layout;
}

int access_waste(const history_entry *access)
{
    warp_cost cost = layout_of(access).cost;
    return 16 * cost.actual / cost.ideal;
}

static phrase explain_cost(warp_cost cost, bool is_shared)
{
    phrase verdict = cost.actual > cost.ideal ? phrase_of("where %u would do", cost.ideal)
                                              : phrase_of("the fewest possible");
    if (is_shared)
        return phrase_of("A bank gives one word in each pass, so this access takes %u pass%s, %s.",
                         cost.actual, cost.actual == 1 ? "" : "es", verdict.text);
    return phrase_of("Memory moves in whole sectors of 32 bytes, so this access moves %s (%s), %s.",
                     name_amount(cost.actual, "sector").text,
                     name_amount((uint64_t)cost.actual * SECTOR_BYTES, "byte").text, verdict.text);
}

/** "warp 0 of block 0: lane 0 reads tile[0][3], lane 1 reads tile[1][3], ...". */
static phrase first_lanes(const history *past, const history_entry *access)
{
    phrase text =
        phrase_of("warp %u of %s:", access->warp, name_block(past->config, access->block).text);
    int named = 0;
    FOR_LANES_IN (lane, access->lanes) {
        if (named++ == 3)
            return phrase_of("%s, ...", text.text);
        text = phrase_of(
            "%s%s lane %u %s %s", text.text, named > 1 ? "," : "", lane, name_action(access->site),
            name_element(past->config, access->array, access->offsets[lane], access->size).text);
    }
    return text;
}

scene *scene_warp(const history *past, const history_entry *access, picture_rank rank)
{
    bool is_shared = access->array->kind == REGION_SHARED;
    scene *made = scene_create(past, access, is_shared ? PICTURE_BANKS : PICTURE_SECTORS, rank,
                               phrase_of("one warp's %s in %s", is_shared ? "banks" : "sectors",
                                         name_region(past->config, access->array).text));
    word_layout layout = layout_of(access);
    for (size_t i = 0; i < layout.count; i++)
        APPEND(made->words, made->count, layout.words[i]);
    made->warp.cost = layout.cost;
    made->warp.lanes = first_lanes(past, access);
    snprintf(made->caption, sizeof made->caption,
             "Each box is a 4-byte word, numbered with the lane that wants it. %s",
             explain_cost(layout.cost, is_shared).text);
    return made;
}
