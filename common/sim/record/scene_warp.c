/* Sorts the words of one warp's access into sectors, or into banks and passes. */
#include "base/text.h"
#include "sim/check/cost.h"
#include "sim/record/scenes.h"

enum { WORD = 4, SECTOR_WORDS = SECTOR_BYTES / WORD, MOST_WORDS = WARP_SIZE * SECTOR_WORDS };

typedef struct word_layout {
    warp_word words[MOST_WORDS];
    size_t count;
    warp_cost cost;
} word_layout;

/** Moves `*word` up to the nearest that any of the lanes wants, and returns those that do. */
static lane_mask next_word(const history_entry *access, lane_mask lanes, uint64_t *word)
{
    uint64_t from = *word;
    lane_mask wanting = 0;
    *word = UINT64_MAX;
    FOR_LANES_IN (lane, lanes) {
        uint64_t start = access->array->address + (uint64_t)access->offsets[lane];
        uint64_t nearest = start / WORD > from ? start / WORD : from;
        if (nearest * WORD >= start + access->size || nearest > *word)
            continue;
        wanting = (nearest == *word ? wanting : 0) | lane_bit(lane);
        *word = nearest;
    }
    return wanting;
}

static void place_word(word_layout *self, lane_mask lanes, unsigned column, unsigned row,
                       bool is_conflict)
{
    self->words[self->count++] =
        (warp_word){(uint8_t)column, (uint8_t)row, (uint8_t)first_lane(lanes),
                    lane_count(lanes) > 1, is_conflict};
}

static word_layout sectors_of(const history_entry *access)
{
    word_layout self = {0};
    uint64_t sector = UINT64_MAX;
    lane_mask lanes = 0;
    for (uint64_t word = 0; (lanes = next_word(access, access->lanes, &word)); word++) {
        if (word / SECTOR_WORDS != sector)
            self.cost.actual++;
        sector = word / SECTOR_WORDS;
        place_word(&self, lanes, self.cost.actual - 1U, word % SECTOR_WORDS, false);
    }
    self.cost.ideal = (uint16_t)((self.count + SECTOR_WORDS - 1) / SECTOR_WORDS);
    return self;
}

/** Groups of lanes are served in turn, and a bank gives one word in each pass. */
static word_layout banks_of(const history_entry *access)
{
    word_layout self = {0};
    unsigned width =
        cost_lanes_in_a_pass(&(warp_access){.by = {.lanes = access->lanes, .site = access->site},
                                            .offsets = (const uint64_t *)access->offsets,
                                            .size = access->size});
    for (unsigned first = 0; first < WARP_SIZE; first += width) {
        lane_mask group = access->lanes & ALL_LANES >> (WARP_SIZE - width) << first, lanes = 0;
        unsigned depths[BANKS] = {0};
        unsigned earlier = self.cost.actual;
        for (uint64_t word = 0; (lanes = next_word(access, group, &word)); word++) {
            unsigned pass = earlier + depths[word % BANKS]++;
            place_word(&self, lanes, word % BANKS, pass, pass > earlier);
            if (pass == self.cost.actual)
                self.cost.actual++;
        }
        if (group)
            self.cost.ideal++;
    }
    return self;
}

static word_layout layout_of(const history_entry *access)
{
    return access->array->kind == REGION_SHARED ? banks_of(access) : sectors_of(access);
}

int access_waste(const history_entry *access)
{
    warp_cost cost = layout_of(access).cost;
    return cost.ideal ? 16 * cost.actual / cost.ideal : 0;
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
