#include "render/draw.h"

enum { WORD = 4, SECTOR_WORDS = 8, BANKS = 32, LEFT = 72, PITCH = 21, CELL_HEIGHT = 15 };

static box cell_at(const canvas *on, int column, int row)
{
    return (box){LEFT + column * PITCH, on->y + row * CELL_HEIGHT, PITCH - 2, CELL_HEIGHT};
}

static void draw_word(canvas *on, warp_word word)
{
    canvas_cell(on, cell_at(on, word.column, word.row), word.is_conflict ? INK_WRONG : INK_FIRST,
                false, phrase_of("%d%s", word.lane, word.has_more ? "+" : "").text);
}

static void label_row(canvas *on, int row, const char *what, int number)
{
    canvas_text(on, (point){LEFT - 6, on->y + row * CELL_HEIGHT + 12}, ANCHOR_END, INK_FAINT,
                "%s %d", what, number);
}

static void draw_column(canvas *on, int column, int number, int rows, ink colour)
{
    box area = cell_at(on, column, 0);
    canvas_text(on, (point){area.x + area.width / 2, on->y - 5}, ANCHOR_MIDDLE, INK_FAINT, "%d",
                number);
    area.height *= rows;
    canvas_fill(on, area, colour, false);
}

static void draw_sectors(canvas *on, const scene *shown)
{
    // A sector or so too many comes of where the data starts, and is no mistake.
    ink unused = shown->warp.cost.actual > shown->warp.cost.ideal + 1 ? INK_WRONG : INK_FAINT;
    for (int row = 0; row < SECTOR_WORDS; row++)
        label_row(on, row, "byte", row * WORD);
    for (size_t i = 0; i < shown->count; i++) {
        int sector = shown->words[i].column;
        if (i == 0 || sector != shown->words[i - 1].column)
            draw_column(on, sector, sector + 1, SECTOR_WORDS, unused);
        draw_word(on, shown->words[i]);
    }
    on->y += SECTOR_WORDS * CELL_HEIGHT + 8;
}

static void draw_banks(canvas *on, const scene *shown)
{
    int passes = shown->warp.cost.actual;
    for (int bank = 0; bank < BANKS; bank++)
        draw_column(on, bank, bank, passes, INK_FAINT);
    for (int pass = 0; pass < passes; pass++)
        label_row(on, pass, "pass", pass + 1);
    for (size_t i = 0; i < shown->count; i++)
        draw_word(on, shown->words[i]);
    on->y += passes * CELL_HEIGHT + 8;
}

void draw_warp(canvas *on, const scene *shown)
{
    canvas_quote(on, INK_FIRST, shown->lines[0].file, shown->lines[0].number);
    canvas_text(on, (point){CANVAS_MARGIN, on->y + 10}, ANCHOR_START, INK_PLAIN, "%s",
                shown->warp.lanes.text);
    on->y += 38;
    canvas_text(on, (point){LEFT - 6, on->y - 5}, ANCHOR_END, INK_FAINT,
                shown->kind == PICTURE_BANKS ? "bank" : "sector");
    if (shown->kind == PICTURE_BANKS)
        draw_banks(on, shown);
    else
        draw_sectors(on, shown);
}
