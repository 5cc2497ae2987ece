#include "render/draw_wiring.h"

#include "base/text.h"

#include <stdlib.h>

enum {
    LEFT = 104,
    DOT = 3, // Touches that would overlap share one dot, so the size does not grow with them.
    COLUMNS = 212,
    ROWS = 36,
    BAND = 4, // Rows above and below the array's own, for what lies outside it.
};

typedef enum dot { NO_DOT, GOOD_DOT, WRONG_DOT } dot;

typedef struct plot {
    int64_t lowest, highest; // Of the touched elements within the array.
    unsigned threads;
    bool has_before, has_after;
    dot dots[ROWS][COLUMNS];
} plot;

static void measure(plot *self, const wiring *scene)
{
    const wiring_side *side = &scene->sides[0];
    self->threads = scene->threads[0] * scene->threads[1] * scene->threads[2];
    self->lowest = scene->end - 1;
    self->highest = scene->first;
    for (const touch *each = side->touches; each < side->touches + side->touch_count; each++) {
        self->has_before |= each->element < scene->first;
        self->has_after |= each->element >= scene->end;
        int64_t nearest = each->element >= scene->end ? scene->end - 1 : each->element;
        nearest = nearest < scene->first ? scene->first : nearest;
        self->lowest = nearest < self->lowest ? nearest : self->lowest;
        self->highest = nearest > self->highest ? nearest : self->highest;
    }
}

static int row_of(const plot *self, const wiring *scene, int64_t element)
{
    if (element < scene->first)
        return ROWS - BAND / 2;
    if (element >= scene->end)
        return BAND / 2 - 1;
    int64_t span = self->highest > self->lowest ? self->highest - self->lowest : 1;
    return ROWS - BAND - 1 -
           (int)(((element - self->lowest) * (ROWS - 2 * BAND - 1) + span / 2) / span);
}

static void mark(plot *self, const wiring *scene, const touch *each)
{
    dot *row = self->dots[row_of(self, scene, each->element)];
    unsigned column = each->thread * COLUMNS / self->threads;
    do {
        if (row[column] != WRONG_DOT)
            row[column] = each->is_wrong ? WRONG_DOT : GOOD_DOT;
    } while (++column < (each->thread + 1) * COLUMNS / self->threads);
}

static void draw_dots(canvas *on, const plot *self, dot kind)
{
    int bulge = kind == WRONG_DOT ? 2 : 0; // One stray thread in a thousand must still stand out.
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0, run = 0; column <= COLUMNS; column++) {
            if (column < COLUMNS && self->dots[row][column] == kind) {
                run++;
            } else if (run > 0) {
                box area = {LEFT + (column - run) * DOT - bulge, on->y + row * DOT - bulge,
                            run * DOT + 2 * bulge, DOT + 2 * bulge};
                canvas_fill(on, area, kind == WRONG_DOT ? INK_WRONG : INK_FIRST, true);
                run = 0;
            }
        }
    }
}

static void draw_band(canvas *on, int first_row, const char *label)
{
    int top = on->y + first_row * DOT;
    canvas_fill(on, (box){LEFT, top, COLUMNS * DOT, BAND * DOT}, INK_WRONG, false);
    canvas_text(on, (point){LEFT - 8, top + 9 + (first_row ? 4 : -3)}, ANCHOR_END, INK_WRONG, "%s",
                label);
}

static void draw_axes(canvas *on, const plot *self, const wiring *scene)
{
    canvas_fill(on, (box){LEFT, on->y, COLUMNS * DOT, ROWS * DOT}, INK_FAINT, false);
    if (self->has_after)
        draw_band(on, 0, "past end");
    if (self->has_before)
        draw_band(on, ROWS - BAND, "before start");
    const int64_t ends[] = {self->lowest, self->highest};
    for (size_t i = 0; i < (self->lowest < self->highest ? 2 : 1); i++)
        canvas_text(on, (point){LEFT - 8, on->y + row_of(self, scene, ends[i]) * DOT + (i ? 8 : 3)},
                    ANCHOR_END, INK_FAINT, "%s", wiring_element_label(scene, ends[i]).text);
    int below = on->y + ROWS * DOT + 15;
    canvas_text(on, (point){LEFT, below}, ANCHOR_START, INK_FAINT, "thread %s",
                wiring_thread_label(scene, 0).text);
    canvas_text(on, (point){LEFT + COLUMNS * DOT, below}, ANCHOR_END, INK_FAINT, "thread %s",
                wiring_thread_label(scene, self->threads - 1).text);
}

void draw_overview(canvas *on, const wiring *scene)
{
    const wiring_side *side = &scene->sides[0];
    plot *self = allocate(1, sizeof *self);
    measure(self, scene);
    for (size_t i = 0; i < side->touch_count; i++)
        mark(self, scene, &side->touches[i]);

    canvas_text(on, (point){LEFT, on->y + 16}, ANCHOR_START, INK_PLAIN,
                "The whole of %s: the elements that its threads %s on this line", side->block,
                side->action);
    on->y += 24;
    draw_axes(on, self, scene);
    draw_dots(on, self, GOOD_DOT);
    draw_dots(on, self, WRONG_DOT);
    on->y += ROWS * DOT + 22;
    free(self);
}
