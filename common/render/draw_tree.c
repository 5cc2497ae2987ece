#include "render/draw.h"

#include "base/prose.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LEFT = 92, WIDTH = 480, PITCH = 32, BAR = 16, NARROWEST_BOX = 6, NARROWEST_LABEL = 22 };

typedef struct layout {
    const scene *shown;
    size_t *starts; // For each node, the values to its left.
    size_t total;
    int top;
} layout;

/** Later roots hold more, so taking them first puts the smallest dropped sums at the far right. */
static void place_roots(layout *self, bool arriving)
{
    for (size_t i = self->shown->count; i-- > 0;) {
        const tree_node *node = &self->shown->nodes[i];
        if (node->parent == TREE_NO_PARENT && (node->arrives != 0) == arriving) {
            self->starts[i] = self->total;
            self->total += node->values;
        }
    }
}

/** Later parents first, so that each is placed before its inputs; then by element. */
static int compare_inputs(const void *first, const void *second, void *nodes)
{
    const tree_node *a = (const tree_node *)nodes + *(const size_t *)first;
    const tree_node *b = (const tree_node *)nodes + *(const size_t *)second;
    if (a->parent != b->parent)
        return a->parent > b->parent ? -1 : 1;
    return (a->element > b->element) - (a->element < b->element);
}

static void place_nodes(layout *self)
{
    const scene *shown = self->shown;
    place_roots(self, true);
    place_roots(self, false);
    AUTO_FREE size_t *order = allocate(shown->count, sizeof *order);
    for (size_t i = 0; i < shown->count; i++)
        order[i] = i;
    qsort_r(order, shown->count, sizeof *order, compare_inputs, shown->nodes);
    size_t next = 0;
    for (size_t i = 0, parent = TREE_NO_PARENT; i < shown->count; i++) {
        const tree_node *node = &shown->nodes[order[i]];
        if (node->parent == TREE_NO_PARENT)
            continue;
        if (node->parent != parent)
            next = self->starts[node->parent];
        parent = node->parent;
        self->starts[order[i]] = next;
        next += node->values;
    }
}

/** The width of so many values. A damaged scene may put more in a sum than the tree holds. */
static int width_of(const layout *self, size_t values)
{
    return values < self->total ? (int)(values * WIDTH / self->total) : WIDTH;
}

static box box_of(const layout *self, size_t index)
{
    const tree_node *node = &self->shown->nodes[index];
    int left = width_of(self, self->starts[index]);
    int right = width_of(self, self->starts[index] + node->values);
    return (box){LEFT + left, self->top + (int)node->step * PITCH, right - left, BAR};
}

static void draw_cross(canvas *on, point centre)
{
    for (int slope = -1; slope <= 1; slope += 2)
        canvas_line(on, (point){centre.x - 4, centre.y - 4 * slope},
                    (point){centre.x + 4, centre.y + 4 * slope}, INK_WRONG);
}

static void draw_node(canvas *on, const layout *self, size_t index)
{
    const tree_node *node = &self->shown->nodes[index];
    ink colour = node->arrives ? INK_FIRST : INK_WRONG;
    box area = box_of(self, index);
    point foot = {area.x + area.width / 2, area.y + BAR};
    if (node->parent == TREE_NO_PARENT && !node->arrives)
        draw_cross(on, (point){foot.x, foot.y + 8});
    else if (node->parent == TREE_NO_PARENT)
        canvas_arrow(on, foot, (point){foot.x, foot.y + PITCH - BAR}, colour);
    if (area.width == 0)
        return;

    if (node->parent != TREE_NO_PARENT) {
        box below = box_of(self, node->parent);
        // A sum that waits some steps goes straight down, clear of those rows.
        point bend = {foot.x, below.y - (PITCH - BAR)};
        if (bend.y > foot.y)
            canvas_line(on, foot, bend, colour);
        if (below.width >= NARROWEST_BOX || bend.y > foot.y)
            canvas_line(on, bend, (point){below.x + below.width / 2, below.y}, colour);
        else
            canvas_fill(on, (box){area.x, foot.y, area.width, PITCH - BAR}, colour, false);
    }
    phrase label = phrase_of("[%" PRId64 "]", node->element);
    if (area.width >= NARROWEST_BOX / 2)
        canvas_cell(on, area, colour, false, area.width >= NARROWEST_LABEL ? label.text : "");
    else
        canvas_fill(on, area, colour, true);
}

/** Says on the left how many values a step stores, and on the right what ends there. */
static void label_step(canvas *on, const layout *self, unsigned step)
{
    size_t stored = 0, dropped = 0, lost = 0;
    int64_t element = 0;
    for (const tree_node *node = self->shown->nodes; node < self->shown->nodes + self->shown->count;
         node++) {
        if (node->step != step || node->values == 0)
            continue;
        stored++;
        if (node->parent == TREE_NO_PARENT && !node->arrives) {
            dropped++;
            lost += node->values;
            element = node->element;
        }
    }
    int y = self->top + (int)step * PITCH + 12;
    if (stored > 0)
        canvas_text(on, (point){LEFT - 6, y}, ANCHOR_END, INK_FAINT, "%s %s%s",
                    prose_count(stored).text, step ? "sum" : "value", stored == 1 ? "" : "s");
    point right = {LEFT + WIDTH + 10, y};
    if (dropped == 1)
        canvas_text(on, right, ANCHOR_START, INK_WRONG, "%.12s[%" PRId64 "] dropped: %s lost",
                    self->shown->array.text, element, prose_count(lost).text);
    else if (dropped > 1)
        canvas_text(on, right, ANCHOR_START, INK_WRONG, "%s dropped: %s lost",
                    prose_count(dropped).text, prose_count(lost).text);
}

void draw_tree(canvas *on, const scene *shown)
{
    canvas_quote(on, INK_FIRST, shown->lines[0].file, shown->lines[0].number);
    layout self = {shown, allocate(shown->count, sizeof *self.starts), 0, on->y + 4};
    place_nodes(&self);
    for (size_t i = 0; i < shown->count; i++)
        if (shown->nodes[i].values > 0)
            draw_node(on, &self, i);
    for (unsigned step = 0; step < shown->steps; step++)
        label_step(on, &self, step);
    on->y = self.top + (int)shown->steps * PITCH + 4;
    free(self.starts);
}
