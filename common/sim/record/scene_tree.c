/* Finds a reduction in a block's accesses: a stored value is taken to be made of whatever its
 * thread read from the same array since its last store. */
#include "base/text.h"
#include "render/draw_tree.h"
#include "sim/record/scenes.h"

#include <stdlib.h>

enum { MOST_STEPS = 24, LEAST_STEPS = 3 };

/** A node that was read, and the node that its reader stored next. */
typedef struct edge {
    size_t input;
    size_t sum;      // TREE_NO_PARENT until the reader stores.
    size_t previous; // The reader's edge before this one, from 1; 0 for none.
} edge;

typedef struct thread_state {
    size_t pending; // Its newest edge that has no sum yet, from 1.
    uint32_t interval;
    unsigned sums; // Stored in that interval.
} thread_state;

typedef struct slot {
    size_t node; // From 1.
    unsigned writer;
} slot;

typedef struct reduction {
    tree shape;
    edge *edges;
    size_t edge_count;
    thread_state *threads;
    hash_table slots;
    uint32_t interval;
    unsigned first_step; // Of that interval.
    const site *adding;  // The first store of a sum.
    bool is_over;        // The array is being filled again.
} reduction;

static void add_input(reduction *self, thread_state *reader, size_t node)
{
    APPEND(self->edges, self->edge_count, (edge){node, TREE_NO_PARENT, reader->pending});
    reader->pending = self->edge_count;
}

/** Whether any or, with `only`, all of what the thread has read is this node. */
static bool has_read(const reduction *self, const thread_state *reader, size_t node, bool only)
{
    for (size_t at = reader->pending; at; at = self->edges[at - 1].previous)
        if ((self->edges[at - 1].input == node) != only)
            return !only;
    return only;
}

static void give_inputs(reduction *self, thread_state *reader, size_t sum)
{
    for (; reader->pending; reader->pending = self->edges[reader->pending - 1].previous)
        self->edges[reader->pending - 1].sum = sum;
}

static unsigned next_step(reduction *self, thread_state *writer, uint32_t interval)
{
    if (interval != self->interval || !self->adding) {
        self->interval = interval;
        self->first_step = self->shape.steps;
    }
    if (writer->interval != interval)
        writer->sums = 0;
    writer->interval = interval;
    unsigned step = self->first_step + writer->sums++;
    self->shape.steps = step < self->shape.steps ? self->shape.steps : step + 1;
    return step;
}

static void add_store(reduction *self, moment at, slot *place, int64_t element)
{
    unsigned thread = moment_thread(at);
    thread_state *writer = &self->threads[thread];
    tree_node made = {.element = element, .parent = TREE_NO_PARENT};
    if (!writer->pending) {
        self->is_over = self->adding != NULL;
        if (self->is_over || place->node)
            return;
        made.values = 1;
    } else if (place->node && has_read(self, writer, place->node - 1, true)) {
        // It only adds something from elsewhere to its own value.
        give_inputs(self, writer, place->node - 1);
        return;
    } else {
        // A thread that keeps its running sum in a register need not read it back, now or later.
        made.arrives = place->node && place->writer == thread &&
                       !has_read(self, writer, place->node - 1, false);
        if (made.arrives)
            add_input(self, writer, place->node - 1);
        made.step = next_step(self, writer, at.deed->interval);
        self->adding = self->adding ? self->adding : at.deed->site;
        give_inputs(self, writer, self->shape.count);
    }
    APPEND(self->shape.nodes, self->shape.count, made);
    *place = (slot){self->shape.count, thread};
}

static void add_deed(reduction *self, const history *past, const deed *access)
{
    FOR_LANES_IN (lane, access->lanes) {
        moment at = {access, lane};
        int64_t element = moment_element(past, at);
        slot *place = table_record(&self->slots, &element, sizeof element);
        if (access->site->kind == ACCESS_WRITE && !self->is_over)
            add_store(self, at, place, element);
        else if (place->node)
            add_input(self, &self->threads[moment_thread(at)], place->node - 1);
    }
}

/** What is read and not stored again leaves the array, and so does all that went into it. */
static void find_arrivals(reduction *self)
{
    tree_node *nodes = self->shape.nodes;
    // An input is read before its sum is, so going backwards settles each sum first.
    for (size_t i = self->edge_count; i-- > 0;) {
        const edge *each = &self->edges[i];
        nodes[each->input].arrives |= each->sum == TREE_NO_PARENT || nodes[each->sum].arrives;
    }
    for (const edge *each = self->edges; each < self->edges + self->edge_count; each++) {
        tree_node *input = &nodes[each->input];
        if (each->sum != TREE_NO_PARENT && input->parent == TREE_NO_PARENT &&
            nodes[each->sum].step > input->step && nodes[each->sum].arrives == input->arrives)
            input->parent = each->sum;
    }
    for (size_t i = 0; i < self->shape.count; i++)
        if (nodes[i].parent != TREE_NO_PARENT)
            nodes[nodes[i].parent].values += nodes[i].values;
}

typedef struct tally {
    size_t values;  // At the start.
    size_t lost;    // Of those.
    size_t dropped; // Roots that do not arrive.
    size_t results; // Roots that do.
} tally;

static tally tally_of(const tree *shape)
{
    tally sums = {0};
    for (const tree_node *node = shape->nodes; node < shape->nodes + shape->count; node++) {
        if (node->parent != TREE_NO_PARENT || node->values == 0)
            continue;
        sums.values += node->values;
        sums.lost += node->arrives ? 0 : node->values;
        sums.dropped += !node->arrives;
        sums.results += node->arrives;
    }
    return sums;
}

static picture draw(const history *past, const deed *within, const reduction *found, tally sums)
{
    phrase title = scene_title(past, phrase_of("the reduction in %s of %s",
                                               name_region(past->config, within->array).text,
                                               name_block(past->config, within->block).text));
    canvas on;
    canvas_open(&on, title.text);
    canvas_quote(&on, INK_FIRST, found->adding->position.file, found->adding->position.line);
    draw_tree(&on, &found->shape);
    phrase verdict = phrase_of("All %s values arrive.", name_count(sums.values).text);
    if (sums.lost > 0)
        verdict =
            phrase_of("Only %s of the %s values arrive. The other %s end in the %s marked with a "
                      "cross, which nothing reads.",
                      name_count(sums.values - sums.lost).text, name_count(sums.values).text,
                      name_count(sums.lost).text, name_amount(sums.dropped, "place").text);
    char *caption =
        text_format("Each row is one step, and each sum is as wide as the values that it "
                    "holds. %s",
                    verdict.text);
    picture made = {.kind = PICTURE_TREE, .rank = sums.lost ? RANK_LOSS : RANK_STRUCTURE};
    made = scene_finish(past, within, made, &on, caption);
    free(caption);
    return made;
}

picture scene_tree(const history *past, const deed *within)
{
    const char *name = deed_view(past, within).source.name;
    reduction found = {
        .shape = {.array = name ? name : "", .steps = 1},
        .threads = allocate(extent_volume(past->config->block), sizeof *found.threads),
        .slots.record_size = sizeof(slot),
    };
    FOR_DEEDS (each, past)
        if (each->array == within->array && each->block == within->block && !each->is_fault &&
            !found.is_over && found.shape.steps <= MOST_STEPS)
            add_deed(&found, past, each);
    find_arrivals(&found);

    tally sums = tally_of(&found.shape);
    bool is_reduction = found.shape.steps >= LEAST_STEPS && found.shape.steps <= MOST_STEPS &&
                        sums.results > 0 && 4 * sums.results <= sums.values;
    picture made = is_reduction ? draw(past, within, &found, sums) : (picture){0};
    table_clear(&found.slots);
    free(found.threads);
    free(found.edges);
    free(found.shape.nodes);
    return made;
}
