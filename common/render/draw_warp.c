#include "render/draw_warp.h"

#include <inttypes.h>
#include <string.h>

enum { WORD = 4, SECTOR_WORDS = 8, BANKS = 32, LEFT = 72, PITCH = 21, CELL_HEIGHT = 15 };

/** A word of memory that some lanes want. */
typedef struct word {
    uint64_t number;
    uint32_t lanes;
} word;

/** The words of an access, in order of address. */
typedef struct word_list {
    word items[WARP_LANES * SECTOR_WORDS];
    size_t count;
} word_list;

static void add_word(word_list *words, uint64_t number, unsigned lane)
{
    size_t place = words->count;
    while (place > 0 && words->items[place - 1].number >= number)
        place--;
    word *slot = &words->items[place];
    if (place == words->count || slot->number != number) {
        memmove(slot + 1, slot, (words->count++ - place) * sizeof *slot);
        *slot = (word){number, 0};
    }
    slot->lanes |= UINT32_C(1) << lane;
}

static void list_words(const warp_scene *scene, word_list *words)
{
    words->count = 0;
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        for (uint32_t byte = 0; (scene->lanes >> lane & 1) && byte < scene->size; byte += WORD)
            add_word(words, (scene->addresses[lane] + byte) / WORD, lane);
}

static unsigned rounded_up(size_t count, unsigned group)
{
    return (unsigned)((count + group - 1) / group);
}

static bool starts_sector(const word_list *words, size_t i)
{
    return i == 0 ||
           words->items[i].number / SECTOR_WORDS != words->items[i - 1].number / SECTOR_WORDS;
}

warp_cost warp_sectors(const warp_scene *scene)
{
    word_list words;
    list_words(scene, &words);
    warp_cost cost = {.ideal = rounded_up(words.count, SECTOR_WORDS)};
    for (size_t i = 0; i < words.count; i++)
        cost.actual += starts_sector(&words, i);
    return cost;
}

/** The words that the group of lanes from `first` on wants. Returns the passes that they take. */
static unsigned list_group(const warp_scene *scene, unsigned first, word_list *words)
{
    warp_scene group = *scene;
    group.lanes &= UINT32_MAX >> (WARP_LANES - scene->group) << first;
    list_words(&group, words);
    unsigned depths[BANKS] = {0};
    unsigned passes = 0;
    for (size_t i = 0; i < words->count; i++) {
        unsigned depth = ++depths[words->items[i].number % BANKS];
        passes = depth > passes ? depth : passes;
    }
    return passes;
}

warp_cost warp_passes(const warp_scene *scene)
{
    warp_cost cost = {0};
    for (unsigned first = 0; first < WARP_LANES; first += scene->group) {
        word_list words;
        cost.actual += list_group(scene, first, &words);
        cost.ideal += words.count > 0;
    }
    return cost;
}

static box cell_at(const canvas *on, unsigned column, unsigned row)
{
    return (box){LEFT + (int)column * PITCH, on->y + (int)row * CELL_HEIGHT, PITCH - 2,
                 CELL_HEIGHT};
}

/** The word's lowest lane, with a plus if it has more. */
static void draw_word(canvas *on, box area, ink colour, const word *wanted)
{
    char label[16];
    snprintf(label, sizeof label, "%d%s", __builtin_ctz(wanted->lanes),
             __builtin_popcount(wanted->lanes) > 1 ? "+" : "");
    canvas_cell(on, area, colour, false, label);
}

static void label_row(canvas *on, unsigned row, const char *what, unsigned number)
{
    canvas_text(on, (point){LEFT - 6, on->y + (int)row * CELL_HEIGHT + 12}, ANCHOR_END, INK_FAINT,
                "%s %u", what, number);
}

static void label_column(canvas *on, box below, uint64_t number)
{
    canvas_text(on, (point){below.x + below.width / 2, on->y - 5}, ANCHOR_MIDDLE, INK_FAINT,
                "%" PRIu64, number);
}

static void start_grid(canvas *on, const char *columns)
{
    on->y += 20;
    canvas_text(on, (point){LEFT - 6, on->y - 5}, ANCHOR_END, INK_FAINT, "%s", columns);
}

void draw_sectors(canvas *on, const warp_scene *scene)
{
    word_list words;
    list_words(scene, &words);
    warp_cost cost = warp_sectors(scene);
    // A sector or so too many comes of where the data starts, and is no mistake.
    ink unused = cost.actual > cost.ideal + 1 ? INK_WRONG : INK_FAINT;
    start_grid(on, "sector");
    for (unsigned row = 0; row < SECTOR_WORDS; row++)
        label_row(on, row, "byte", row * WORD);
    unsigned sectors = 0;
    for (size_t i = 0; i < words.count; i++) {
        if (starts_sector(&words, i)) {
            box column = cell_at(on, sectors++, 0);
            label_column(on, column, sectors);
            column.height *= SECTOR_WORDS;
            canvas_fill(on, column, unused, false);
        }
        unsigned row = (unsigned)(words.items[i].number % SECTOR_WORDS);
        draw_word(on, cell_at(on, sectors - 1, row), INK_FIRST, &words.items[i]);
    }
    on->y += SECTOR_WORDS * CELL_HEIGHT + 8;
}

void draw_banks(canvas *on, const warp_scene *scene)
{
    unsigned passes = warp_passes(scene).actual;
    start_grid(on, "bank");
    for (unsigned bank = 0; bank < BANKS; bank++) {
        box column = cell_at(on, bank, 0);
        label_column(on, column, bank);
        column.height *= (int)passes;
        canvas_fill(on, column, INK_FAINT, false);
    }
    for (unsigned pass = 0; pass < passes; pass++)
        label_row(on, pass, "pass", pass + 1);
    for (unsigned first = 0, earlier = 0; first < WARP_LANES; first += scene->group) {
        word_list words;
        unsigned needed = list_group(scene, first, &words);
        unsigned depths[BANKS] = {0};
        for (const word *each = words.items; each < words.items + words.count; each++) {
            unsigned bank = (unsigned)(each->number % BANKS);
            unsigned depth = depths[bank]++;
            draw_word(on, cell_at(on, bank, earlier + depth), depth ? INK_WRONG : INK_FIRST, each);
        }
        earlier += needed;
    }
    on->y += (int)passes * CELL_HEIGHT + 8;
}
