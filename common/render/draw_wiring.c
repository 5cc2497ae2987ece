#include "render/draw_wiring.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEFT = 104, // Of the boxes; the rows' names stand before them.
    SLOTS = 12, // Boxes in a row.
    PITCH = 53, // From box to box.
    BOX_HEIGHT = 24,
    WIRE_HEIGHT = 64,
    VALUE_HEIGHT = 18,
    MAX_THREADS = 1024,
};

/** The threads or elements of one row, in order. */
typedef struct row {
    int64_t items[SLOTS + 1];
    size_t count;
    int top;
} row;

wiring_label wiring_thread_label(const wiring *scene, unsigned thread)
{
    const uint32_t *size = scene->threads;
    unsigned x = thread % size[0], y = thread / size[0] % size[1], z = thread / size[0] / size[1];
    wiring_label label;
    if (size[2] > 1)
        snprintf(label.text, sizeof label.text, "%u,%u,%u", x, y, z);
    else if (size[1] > 1)
        snprintf(label.text, sizeof label.text, "%u,%u", x, y);
    else
        snprintf(label.text, sizeof label.text, "%u", x);
    return label;
}

wiring_label wiring_element_label(const wiring *scene, int64_t element)
{
    int64_t indexes[WIRING_DIMENSIONS];
    size_t rank = 0;
    for (size_t axis = WIRING_DIMENSIONS - 1; axis > 0; axis--) {
        if (scene->dimensions[axis]) {
            indexes[rank++] = element % scene->dimensions[axis];
            element /= scene->dimensions[axis];
        }
    }
    indexes[rank++] = element;
    wiring_label label = {""};
    while (rank-- > 0) {
        size_t used = strlen(label.text);
        snprintf(label.text + used, sizeof label.text - used, "[%" PRId64 "]", indexes[rank]);
    }
    return label;
}

static uint64_t distance(int64_t a, int64_t b)
{
    return a > b ? (uint64_t)a - (uint64_t)b : (uint64_t)b - (uint64_t)a;
}

static ptrdiff_t row_find(const row *self, int64_t item)
{
    for (size_t i = 0; i < self->count; i++)
        if (self->items[i] == item)
            return (ptrdiff_t)i;
    return -1;
}

/** Adds an item in order. A row that is too full loses the end that is further from `focus`. */
static void row_offer(row *self, int64_t item, int64_t focus, size_t limit)
{
    if (row_find(self, item) >= 0)
        return;
    size_t place = self->count++;
    for (; place > 0 && self->items[place - 1] > item; place--)
        self->items[place] = self->items[place - 1];
    self->items[place] = item;
    if (self->count <= limit)
        return;
    self->count--;
    if (distance(self->items[0], focus) > distance(self->items[self->count], focus))
        memmove(self->items, self->items + 1, self->count * sizeof *self->items);
}

static box row_box(const row *self, size_t place, int inset)
{
    int left = LEFT + (int)(SLOTS - self->count) * PITCH / 2 + (int)place * PITCH;
    return (box){left + inset, self->top, PITCH - 2 * inset, BOX_HEIGHT};
}

static bool is_outside(const wiring *scene, int64_t element)
{
    return element < scene->first || element >= scene->end;
}

/** The first side's elements nearest to the focus, and the array's end if that is beyond it. */
static row choose_elements(const wiring *scene)
{
    row elements = {0};
    int64_t focus = scene->sides[0].focus.element;
    bool strays = is_outside(scene, focus) && scene->first < scene->end;
    int64_t edge = focus < scene->first ? scene->first : scene->end - 1;
    const wiring_side *side = &scene->sides[0];
    for (size_t i = 0; i < side->touch_count; i++)
        if (side->touches[i].is_in_focus)
            row_offer(&elements, side->touches[i].element, focus, SLOTS - 1);
    row_offer(&elements, focus, focus, SLOTS);
    if (strays && elements.count < SLOTS)
        row_offer(&elements, edge, focus, SLOTS);
    return elements;
}

static bool is_shown(const touch *each, const row *elements)
{
    return each->is_in_focus && row_find(elements, each->element) >= 0;
}

/** A thread with some of its wires missing misleads, so it is shown only for want of others. */
static row choose_threads(const wiring_side *side, const row *elements)
{
    bool is_cut[MAX_THREADS] = {false};
    for (const touch *each = side->touches; each < side->touches + side->touch_count; each++)
        is_cut[each->thread] |= each->is_in_focus && !is_shown(each, elements);
    row all = {0};
    row whole = {0};
    for (const touch *each = side->touches; each < side->touches + side->touch_count; each++) {
        if (!is_shown(each, elements))
            continue;
        row_offer(&all, each->thread, side->focus.thread, SLOTS);
        if (!is_cut[each->thread] || each->thread == side->focus.thread)
            row_offer(&whole, each->thread, side->focus.thread, SLOTS);
    }
    return 2 * whole.count >= all.count ? whole : all;
}

/** Dots stand between boxes whose numbers are not neighbours. */
static void draw_gaps(canvas *on, const row *self)
{
    for (size_t i = 1; i < self->count; i++)
        if (self->items[i] != self->items[i - 1] + 1)
            canvas_text(on, (point){row_box(self, i, 0).x, self->top + 16}, ANCHOR_MIDDLE,
                        INK_FAINT, "..");
}

/** How a side lies against the row of elements. */
typedef struct placed_side {
    const wiring_side *side;
    row threads;
    bool is_above;
    ink colour;
} placed_side;

static int value_baseline(const placed_side *placed)
{
    return placed->threads.top + (placed->is_above ? -5 : BOX_HEIGHT + 14);
}

static void draw_wire(canvas *on, const placed_side *placed, const row *elements, const touch *each)
{
    box thread = row_box(&placed->threads, (size_t)row_find(&placed->threads, each->thread), 0);
    box element = row_box(elements, (size_t)row_find(elements, each->element), 0);
    point at_thread = {thread.x + PITCH / 2, thread.y + (placed->is_above ? BOX_HEIGHT : 0)};
    point at_element = {element.x + PITCH / 2, element.y + (placed->is_above ? 0 : BOX_HEIGHT)};
    // Wires that meet at one box fan out a little, so that their heads can be told apart.
    int lean = (at_thread.x - at_element.x) / 16;
    lean = lean > 18 ? 18 : lean < -18 ? -18 : lean;
    at_thread.x -= lean;
    at_element.x += lean;
    ink colour = each->is_wrong ? INK_WRONG : placed->colour;
    if (strcmp(placed->side->action, "read") == 0)
        canvas_arrow(on, at_element, at_thread, colour);
    else
        canvas_arrow(on, at_thread, at_element, colour);
}

static void draw_thread(canvas *on, const wiring *scene, const placed_side *placed,
                        const row *elements, size_t place)
{
    const wiring_side *side = placed->side;
    unsigned thread = (unsigned)placed->threads.items[place];
    const char *value = "";
    ink colour = placed->colour;
    for (const touch *each = side->touches; each < side->touches + side->touch_count; each++) {
        if (each->thread != thread || !is_shown(each, elements))
            continue;
        draw_wire(on, placed, elements, each);
        value = each->value;
        colour = each->is_wrong ? INK_WRONG : colour;
    }
    box area = row_box(&placed->threads, place, 5);
    canvas_cell(on, area, colour, false, wiring_thread_label(scene, thread).text);
    if (*value)
        canvas_text(on, (point){area.x + area.width / 2, value_baseline(placed)}, ANCHOR_MIDDLE,
                    INK_FAINT, "%s", value);
}

static bool has_values(const wiring_side *side)
{
    for (size_t i = 0; i < side->touch_count; i++)
        if (side->touches[i].is_in_focus && *side->touches[i].value)
            return true;
    return false;
}

static void draw_side(canvas *on, const wiring *scene, const placed_side *placed,
                      const row *elements)
{
    const row *threads = &placed->threads;
    for (size_t place = 0; place < threads->count; place++)
        draw_thread(on, scene, placed, elements, place);
    draw_gaps(on, threads);
    if (has_values(placed->side))
        canvas_text(on, (point){CANVAS_MARGIN, value_baseline(placed)}, ANCHOR_START, INK_FAINT,
                    "values");
    canvas_text(on, (point){CANVAS_MARGIN, threads->top + 10}, ANCHOR_START, INK_PLAIN,
                "threads of");
    canvas_text(on, (point){CANVAS_MARGIN, threads->top + 24}, ANCHOR_START, INK_PLAIN, "%s",
                placed->side->block);
    int wires = placed->is_above ? elements->top - WIRE_HEIGHT / 2 : threads->top - WIRE_HEIGHT / 3;
    canvas_text(on, (point){CANVAS_MARGIN, wires + 6}, ANCHOR_START, placed->colour, "%s",
                placed->side->action);
}

static bool is_wrongly_touched(const wiring *scene, int64_t element)
{
    for (const wiring_side *side = scene->sides; side < scene->sides + scene->side_count; side++)
        for (const touch *each = side->touches; each < side->touches + side->touch_count; each++)
            if (each->element == element && each->is_wrong && each->is_in_focus)
                return true;
    return false;
}

static void draw_elements(canvas *on, const wiring *scene, const row *elements)
{
    bool has_gaps =
        elements->items[elements->count - 1] - elements->items[0] >= (int64_t)elements->count;
    for (size_t place = 0; place < elements->count; place++) {
        int64_t element = elements->items[place];
        box area = row_box(elements, place, has_gaps ? 4 : 0);
        canvas_cell(on, area, is_wrongly_touched(scene, element) ? INK_WRONG : INK_PLAIN,
                    is_outside(scene, element), wiring_element_label(scene, element).text);
        if (element == scene->first)
            canvas_fill(on, (box){area.x - 1, area.y - 5, 3, BOX_HEIGHT + 10}, INK_PLAIN, true);
        if (element == scene->end - 1)
            canvas_fill(on, (box){area.x + area.width - 1, area.y - 5, 3, BOX_HEIGHT + 10},
                        INK_PLAIN, true);
        bool is_end = element == scene->first || element == scene->end - 1;
        if (scene->side_count == 1 && is_end && scene->end - scene->first > 1)
            canvas_text(on, (point){area.x + area.width / 2, area.y + BOX_HEIGHT + 16},
                        ANCHOR_MIDDLE, INK_FAINT, element == scene->first ? "first" : "last");
        if (scene->side_count == 1 && is_outside(scene, element))
            canvas_text(on, (point){area.x + area.width / 2, area.y + BOX_HEIGHT + 16},
                        ANCHOR_MIDDLE, INK_WRONG, "outside");
    }
    draw_gaps(on, elements);
    canvas_text(on, (point){CANVAS_MARGIN, elements->top + 16}, ANCHOR_START, INK_PLAIN, "%.14s",
                scene->array);
}

static void draw_barrier(canvas *on, int top, const char *label)
{
    canvas_cell(on, (box){CANVAS_MARGIN, top, CANVAS_RIGHT - CANVAS_MARGIN, 18}, INK_FAINT, false,
                label);
}

static void add_barrier(canvas *on, const char *label)
{
    if (!label)
        return;
    draw_barrier(on, on->y, label);
    on->y += 24;
}

static void draw_second_side(canvas *on, const wiring *scene, const row *elements)
{
    const wiring_side *side = &scene->sides[1];
    placed_side below = {side, choose_threads(side, elements), false, INK_SECOND};
    below.threads.top = on->y + WIRE_HEIGHT + (scene->between ? 24 : 0);
    draw_side(on, scene, &below, elements);
    if (scene->between)
        draw_barrier(on, on->y + 22, scene->between);
    on->y = below.threads.top + BOX_HEIGHT + (has_values(side) ? VALUE_HEIGHT : 0) + 4;
    canvas_quote(on, INK_SECOND, side->file, side->line);
}

/** Leaves out the elements that only threads out of sight touch, but keeps the array's ends. */
static row wired_elements(const wiring *scene, const row *elements)
{
    row wired = {0};
    for (const wiring_side *side = scene->sides; side < scene->sides + scene->side_count; side++) {
        row threads = choose_threads(side, elements);
        for (const touch *each = side->touches; each < side->touches + side->touch_count; each++)
            if (is_shown(each, elements) && row_find(&threads, each->thread) >= 0)
                row_offer(&wired, each->element, 0, SLOTS);
    }
    for (size_t i = 0; i < elements->count; i++)
        if (elements->items[i] == scene->first || elements->items[i] == scene->end - 1)
            row_offer(&wired, elements->items[i], 0, SLOTS);
    return wired;
}

void draw_wiring(canvas *on, const wiring *scene)
{
    const wiring_side *side = &scene->sides[0];
    row candidates = choose_elements(scene);
    row elements = wired_elements(scene, &candidates);
    placed_side above = {side, choose_threads(side, &elements), true, INK_FIRST};

    add_barrier(on, scene->before);
    canvas_quote(on, INK_FIRST, side->file, side->line);
    above.threads.top = on->y + (has_values(side) ? VALUE_HEIGHT : 2);
    elements.top = above.threads.top + BOX_HEIGHT + WIRE_HEIGHT;
    draw_side(on, scene, &above, &elements);
    draw_elements(on, scene, &elements);
    on->y = elements.top + BOX_HEIGHT;
    if (scene->side_count == 2)
        draw_second_side(on, scene, &elements);
    else
        on->y += 24;
    add_barrier(on, scene->after);
}
