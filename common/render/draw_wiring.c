/* The close-up has room for twelve elements and twelve threads on each side. It takes the elements
 * nearest to the focus, then the threads that touch them, and then drops the elements that no shown
 * thread touches. The focus is among the touches, so neither row is ever empty. */
#include "render/draw.h"

#include <inttypes.h>
#include <string.h>

enum {
    LEFT = 104, // Of the boxes; the rows' names stand before them.
    SLOTS = 12, // Boxes in a row.
    PITCH = 53, // From box to box.
    BOX_HEIGHT = 24,
    WIRE_HEIGHT = 64,
    VALUE_HEIGHT = 18,
    DOT = 3,
};

#define FOR_TOUCHES(each, shown)                                                             \
    for (const touch *(each) = (shown)->touches; (each) < (shown)->touches + (shown)->count; \
         (each)++)

static const char *const actions[] = {[ACTION_NONE] = "",
                                      [ACTION_READ] = "read",
                                      [ACTION_WRITE] = "write",
                                      [ACTION_UPDATE] = "update"};

/** The threads or elements of one row, in order. */
typedef struct row {
    int64_t items[SLOTS + 1];
    size_t count;
    int top;
} row;

/** "33", or "1,2" in a block of two dimensions. */
static phrase thread_label(const wiring *shape, int thread)
{
    const uint16_t *size = shape->threads;
    int x = thread % size[0], y = thread / size[0] % size[1], z = thread / size[0] / size[1];
    if (size[2] > 1)
        return phrase_of("%d,%d,%d", x, y, z);
    return size[1] > 1 ? phrase_of("%d,%d", x, y) : phrase_of("%d", x);
}

/** "[33]" or "[2][5]". */
static phrase element_label(const wiring *shape, int64_t element)
{
    phrase inner = {""};
    for (size_t axis = FINDING_MAX_AXES - 1; axis > 0; axis--) {
        if (shape->dimensions[axis]) {
            inner = phrase_of("[%" PRId64 "]%s", element % shape->dimensions[axis], inner.text);
            element /= shape->dimensions[axis];
        }
    }
    return phrase_of("[%" PRId64 "]%s", element, inner.text);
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
    if (imaxabs(self->items[0] - focus) > imaxabs(self->items[self->count] - focus))
        memmove(self->items, self->items + 1, self->count * sizeof *self->items);
}

static box row_box(const row *self, size_t place, int inset)
{
    int left = LEFT + (int)(SLOTS - self->count) * PITCH / 2 + (int)place * PITCH;
    return (box){left + inset, self->top, PITCH - 2 * inset, BOX_HEIGHT};
}

static bool is_outside(const wiring *shape, int64_t element)
{
    return element < shape->first || element >= shape->end;
}

static bool is_end(const wiring *shape, int64_t element)
{
    return element == shape->first || element == shape->end - 1;
}

/** The first side's elements nearest to the focus, and the array's end if that is beyond it. */
static row nearest_elements(const scene *shown)
{
    const wiring *shape = &shown->wiring;
    row elements = {0};
    int64_t focus = shape->sides[0].focus.element;
    FOR_TOUCHES (each, shown)
        if (each->side == 0)
            row_offer(&elements, each->element, focus, SLOTS - 1);
    if (is_outside(shape, focus) && shape->first < shape->end)
        row_offer(&elements, focus < shape->first ? shape->first : shape->end - 1, focus, SLOTS);
    return elements;
}

static bool is_shown(const touch *each, unsigned side, const row *elements)
{
    return each->side == side && row_find(elements, each->element) >= 0;
}

/** A thread with some of its wires missing misleads, so it is shown only for want of others. */
static row choose_threads(const scene *shown, unsigned side, const row *elements)
{
    unsigned focus = shown->wiring.sides[side].focus.thread;
    bool is_cut[SCENE_MAX_THREADS] = {false};
    FOR_TOUCHES (each, shown)
        is_cut[each->thread] |= each->side == side && !is_shown(each, side, elements);
    row all = {0};
    row whole = {0};
    FOR_TOUCHES (each, shown) {
        if (!is_shown(each, side, elements))
            continue;
        row_offer(&all, each->thread, focus, SLOTS);
        if (!is_cut[each->thread] || each->thread == focus)
            row_offer(&whole, each->thread, focus, SLOTS);
    }
    return 2 * whole.count >= all.count ? whole : all;
}

/** Leaves out the elements that only threads out of sight touch, but keeps the array's ends. */
static row choose_elements(const scene *shown)
{
    row nearest = nearest_elements(shown);
    row wired = {0};
    for (unsigned side = 0; side < (shown->wiring.has_two_sides ? 2 : 1); side++) {
        row threads = choose_threads(shown, side, &nearest);
        FOR_TOUCHES (each, shown)
            if (is_shown(each, side, &nearest) && row_find(&threads, each->thread) >= 0)
                row_offer(&wired, each->element, 0, SLOTS);
    }
    for (size_t i = 0; i < nearest.count; i++)
        if (is_end(&shown->wiring, nearest.items[i]))
            row_offer(&wired, nearest.items[i], 0, SLOTS);
    return wired;
}

/** Dots stand between boxes whose numbers are not neighbours. */
static void draw_gaps(canvas *on, const row *self)
{
    for (size_t i = 1; i < self->count; i++)
        if (self->items[i] != self->items[i - 1] + 1)
            canvas_text(on, (point){row_box(self, i, 0).x, self->top + 16}, ANCHOR_MIDDLE,
                        INK_FAINT, "..");
}

/** Draws the wire of a touch whose thread has the given box. */
static void draw_wire(canvas *on, const wiring *shape, const touch *each, box thread,
                      const row *elements)
{
    box element = row_box(elements, (size_t)row_find(elements, each->element), 0);
    point at_thread = {thread.x + PITCH / 2, thread.y + (each->side ? 0 : BOX_HEIGHT)};
    point at_element = {element.x + PITCH / 2, element.y + (each->side ? BOX_HEIGHT : 0)};
    // Wires that meet at one box fan out a little, so that their heads can be told apart.
    int lean = (at_thread.x - at_element.x) / 16;
    lean = lean > 18 ? 18 : lean < -18 ? -18 : lean;
    at_thread.x -= lean;
    at_element.x += lean;
    ink colour = each->is_wrong ? INK_WRONG : each->side ? INK_SECOND : INK_FIRST;
    if (shape->sides[each->side].action == ACTION_READ)
        canvas_arrow(on, at_element, at_thread, colour);
    else
        canvas_arrow(on, at_thread, at_element, colour);
}

static bool has_values(const scene *shown, unsigned side)
{
    FOR_TOUCHES (each, shown)
        if (each->side == side && *each->value)
            return true;
    return false;
}

/** Draws a row of threads at `top`, with their wires. Side 0 lies above the elements. */
static void draw_side(canvas *on, const scene *shown, unsigned side, int top, const row *elements)
{
    const wiring *shape = &shown->wiring;
    row threads = choose_threads(shown, side, elements);
    threads.top = top;
    ink side_colour = side ? INK_SECOND : INK_FIRST;
    int values_y = top + (side ? BOX_HEIGHT + 14 : -5);
    for (size_t place = 0; place < threads.count; place++) {
        const char *value = "";
        ink colour = side_colour;
        FOR_TOUCHES (each, shown) {
            if (each->thread != threads.items[place] || !is_shown(each, side, elements))
                continue;
            draw_wire(on, shape, each, row_box(&threads, place, 0), elements);
            value = each->value;
            colour = each->is_wrong ? INK_WRONG : colour;
        }
        box area = row_box(&threads, place, 5);
        canvas_cell(on, area, colour, false, thread_label(shape, (int)threads.items[place]).text);
        if (*value)
            canvas_text(on, (point){area.x + area.width / 2, values_y}, ANCHOR_MIDDLE, INK_FAINT,
                        "%s", value);
    }
    draw_gaps(on, &threads);
    if (has_values(shown, side))
        canvas_text(on, (point){CANVAS_MARGIN, values_y}, ANCHOR_START, INK_FAINT, "values");
    canvas_text(on, (point){CANVAS_MARGIN, top + 10}, ANCHOR_START, INK_PLAIN, "threads of");
    canvas_text(on, (point){CANVAS_MARGIN, top + 24}, ANCHOR_START, INK_PLAIN, "%s",
                shape->sides[side].block.text);
    int wires = side ? top - WIRE_HEIGHT / 3 : elements->top - WIRE_HEIGHT / 2;
    canvas_text(on, (point){CANVAS_MARGIN, wires + 6}, ANCHOR_START, side_colour, "%s",
                actions[shape->sides[side].action]);
}

static ink element_colour(const scene *shown, int64_t element)
{
    FOR_TOUCHES (each, shown)
        if (each->element == element && each->is_wrong)
            return INK_WRONG;
    return INK_PLAIN;
}

static void draw_elements(canvas *on, const scene *shown, const row *elements)
{
    const wiring *shape = &shown->wiring;
    bool has_gaps =
        elements->items[elements->count - 1] - elements->items[0] >= (int64_t)elements->count;
    for (size_t place = 0; place < elements->count; place++) {
        int64_t element = elements->items[place];
        box area = row_box(elements, place, has_gaps ? 4 : 0);
        canvas_cell(on, area, element_colour(shown, element), is_outside(shape, element),
                    element_label(shape, element).text);
        if (element == shape->first)
            canvas_fill(on, (box){area.x - 1, area.y - 5, 3, BOX_HEIGHT + 10}, INK_PLAIN, true);
        if (element == shape->end - 1)
            canvas_fill(on, (box){area.x + area.width - 1, area.y - 5, 3, BOX_HEIGHT + 10},
                        INK_PLAIN, true);
        point below = {area.x + area.width / 2, area.y + BOX_HEIGHT + 16};
        if (!shape->has_two_sides && is_end(shape, element) && shape->end - shape->first > 1)
            canvas_text(on, below, ANCHOR_MIDDLE, INK_FAINT,
                        element == shape->first ? "first" : "last");
        if (!shape->has_two_sides && is_outside(shape, element))
            canvas_text(on, below, ANCHOR_MIDDLE, INK_WRONG, "outside");
    }
    draw_gaps(on, elements);
    canvas_text(on, (point){CANVAS_MARGIN, elements->top + 16}, ANCHOR_START, INK_PLAIN, "%.14s",
                *shown->array.text ? shown->array.text : "elements");
}

/** Returns the height that it takes, which is none if there is no barrier. */
static int draw_barrier(canvas *on, int top, const char *label)
{
    if (!*label)
        return 0;
    canvas_cell(on, (box){CANVAS_MARGIN, top, CANVAS_RIGHT - CANVAS_MARGIN, 18}, INK_FAINT, false,
                label);
    return 24;
}

static void draw_close_up(canvas *on, const scene *shown)
{
    const wiring *shape = &shown->wiring;
    row elements = choose_elements(shown);
    on->y += draw_barrier(on, on->y, shape->before.text);
    canvas_quote(on, INK_FIRST, shown->lines[0].file, shown->lines[0].number);
    int top = on->y + (has_values(shown, 0) ? VALUE_HEIGHT : 2);
    elements.top = top + BOX_HEIGHT + WIRE_HEIGHT;
    draw_side(on, shown, 0, top, &elements);
    draw_elements(on, shown, &elements);
    on->y = elements.top + BOX_HEIGHT;
    if (shape->has_two_sides) {
        top = on->y + WIRE_HEIGHT + (*shape->between.text ? 24 : 0);
        draw_side(on, shown, 1, top, &elements);
        draw_barrier(on, on->y + 22, shape->between.text);
        on->y = top + BOX_HEIGHT + (has_values(shown, 1) ? VALUE_HEIGHT : 0) + 4;
        canvas_quote(on, INK_SECOND, shown->lines[1].file, shown->lines[1].number);
    } else {
        on->y += 24;
    }
    on->y += draw_barrier(on, on->y, shape->after.text);
}

static void draw_dots(canvas *on, const wiring_plot *plot, plot_dot kind)
{
    int bulge = kind == DOT_WRONG ? 2 : 0; // One stray thread in a thousand must still stand out.
    for (int y = 0; y < PLOT_ROWS; y++) {
        for (int x = 0, run = 0; x <= PLOT_COLUMNS; x++) {
            if (x < PLOT_COLUMNS && plot->dots[y][x] == kind) {
                run++;
            } else if (run > 0) {
                box area = {LEFT + (x - run) * DOT - bulge, on->y + y * DOT - bulge,
                            run * DOT + 2 * bulge, DOT + 2 * bulge};
                canvas_fill(on, area, kind == DOT_WRONG ? INK_WRONG : INK_FIRST, true);
                run = 0;
            }
        }
    }
}

static void draw_band(canvas *on, int first_row, const char *label)
{
    int top = on->y + first_row * DOT;
    canvas_fill(on, (box){LEFT, top, PLOT_COLUMNS * DOT, PLOT_BAND * DOT}, INK_WRONG, false);
    canvas_text(on, (point){LEFT - 8, top + 9 + (first_row ? 4 : -3)}, ANCHOR_END, INK_WRONG, "%s",
                label);
}

static void draw_overview(canvas *on, const wiring *shape, int threads)
{
    const wiring_plot *plot = &shape->plot;
    canvas_text(on, (point){LEFT, on->y + 16}, ANCHOR_START, INK_PLAIN,
                "The whole of %s: the elements that its threads %s on this line",
                shape->sides[0].block.text, actions[shape->sides[0].action]);
    on->y += 24;
    canvas_fill(on, (box){LEFT, on->y, PLOT_COLUMNS * DOT, PLOT_ROWS * DOT}, INK_FAINT, false);
    if (plot->has_after)
        draw_band(on, 0, "past end");
    if (plot->has_before)
        draw_band(on, PLOT_ROWS - PLOT_BAND, "before start");
    canvas_text(on, (point){LEFT - 8, on->y + (PLOT_ROWS - PLOT_BAND) * DOT}, ANCHOR_END, INK_FAINT,
                "%s", element_label(shape, plot->lowest).text);
    if (plot->lowest < plot->highest)
        canvas_text(on, (point){LEFT - 8, on->y + PLOT_BAND * DOT + 8}, ANCHOR_END, INK_FAINT, "%s",
                    element_label(shape, plot->highest).text);
    int below = on->y + PLOT_ROWS * DOT + 15;
    canvas_text(on, (point){LEFT, below}, ANCHOR_START, INK_FAINT, "thread %s",
                thread_label(shape, 0).text);
    canvas_text(on, (point){LEFT + PLOT_COLUMNS * DOT, below}, ANCHOR_END, INK_FAINT, "thread %s",
                thread_label(shape, threads - 1).text);
    draw_dots(on, plot, DOT_GOOD);
    draw_dots(on, plot, DOT_WRONG);
    on->y += PLOT_ROWS * DOT + 22;
}

void draw_wiring(canvas *on, const scene *shown)
{
    const wiring *shape = &shown->wiring;
    int threads = shape->threads[0] * shape->threads[1] * shape->threads[2];
    draw_close_up(on, shown);
    if (shown->kind == PICTURE_ELEMENTS && threads > SLOTS && shape->end - shape->first > 1)
        draw_overview(on, shape, threads);
}
