/* Finds a reduction in a block's accesses: a stored value is taken to be made of whatever its
 * thread read from the same array since its last store. */
#include "base/text.h"
#include "sim/record/scenes.h"

enum { LEAST_STEPS = 3 };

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
    tree_node *nodes;
    size_t count;
    unsigned steps;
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
        self->first_step = self->steps;
    }
    if (writer->interval != interval)
        writer->sums = 0;
    writer->interval = interval;
    unsigned step = self->first_step + writer->sums++;
    self->steps = step < self->steps ? self->steps : step + 1;
    return step;
}

static void add_store(reduction *self, lane_access at, slot *place, int64_t element)
{
    unsigned thread = lane_thread(at);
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
        made.step = next_step(self, writer, at.access->interval);
        self->adding = self->adding ? self->adding : at.access->site;
        give_inputs(self, writer, self->count);
    }
    APPEND(self->nodes, self->count, made);
    *place = (slot){self->count, thread};
}

static void add_access(reduction *self, const history *past, const history_entry *access)
{
    FOR_LANES_IN (lane, access->lanes) {
        lane_access at = {access, lane};
        int64_t element = lane_element(past, at);
        slot *place = table_record(&self->slots, &element, sizeof element);
        if (access->site->kind == ACCESS_WRITE && !self->is_over)
            add_store(self, at, place, element);
        else if (place->node)
            add_input(self, &self->threads[lane_thread(at)], place->node - 1);
    }
}

/** What is read and not stored again leaves the array, and so does all that went into it. */
static void find_arrivals(reduction *self)
{
    tree_node *nodes = self->nodes;
    // An input is read before its sum is, so going backwards settles each sum first.
    for (size_t i = self->edge_count; i-- > 0;) {
        const edge *each = &self->edges[i];
        nodes[each->input].arrives |= each->sum == TREE_NO_PARENT || nodes[each->sum].arrives;
    }
    for (size_t i = 0; i < self->edge_count; i++) {
        const edge *each = &self->edges[i];
        tree_node *input = &nodes[each->input];
        if (each->sum != TREE_NO_PARENT && input->parent == TREE_NO_PARENT &&
            nodes[each->sum].step > input->step && nodes[each->sum].arrives == input->arrives)
            input->parent = each->sum;
    }
    for (size_t i = 0; i < self->count; i++)
        if (nodes[i].parent != TREE_NO_PARENT)
            nodes[nodes[i].parent].values += nodes[i].values;
}

typedef struct tally {
    size_t values;  // At the start.
    size_t lost;    // Of those.
    size_t dropped; // Roots that do not arrive.
    size_t results; // Roots that do.
} tally;

static tally tally_of(const reduction *self)
{
    tally sums = {0};
    for (const tree_node *node = self->nodes; node < self->nodes + self->count; node++) {
        if (node->parent != TREE_NO_PARENT || node->values == 0)
            continue;
        sums.values += node->values;
        sums.lost += node->arrives ? 0 : node->values;
        sums.dropped += !node->arrives;
        sums.results += node->arrives;
    }
    return sums;
}

static scene *scene_of(const history *past, const history_entry *within, reduction *found,
                       tally sums)
{
    scene *made = scene_create(past, within, PICTURE_TREE, sums.lost ? RANK_LOSS : RANK_STRUCTURE,
                               phrase_of("the reduction in %s of %s",
                                         name_region(past->config, within->array).text,
                                         name_block(past->config, within->block).text));
    scene_quote(made, 0, found->adding);
    made->steps = found->steps;
    made->count = found->count;
    made->nodes = found->nodes;
    found->nodes = NULL;
    phrase verdict = phrase_of("All %s values arrive.", name_count(sums.values).text);
    if (sums.lost > 0)
        verdict =
            phrase_of("Only %s of the %s values arrive. The other %s end in the %s marked with a "
                      "cross, which nothing reads.",
                      name_count(sums.values - sums.lost).text, name_count(sums.values).text,
                      name_count(sums.lost).text, name_amount(sums.dropped, "place").text);
    snprintf(made->caption, sizeof made->caption,
             "Each row is one step, and each sum is as wide as the values that it holds. %s",
             verdict.text);
    return made;
}

scene *scene_tree(const history *past, const history_entry *within)
{
    reduction found = {
        .steps = 1,
        .threads = allocate(extent_volume(past->config->block), sizeof *found.threads),
        .slots.record_size = sizeof(slot),
    };
    FOR_ACCESSES (each, past)
        if (each->array == within->array && each->block == within->block && !each->is_fault &&
            !found.is_over && found.steps <= TREE_MAX_STEPS)
            add_access(&found, past, each);
    find_arrivals(&found);

    tally sums = tally_of(&found);
    bool is_reduction = found.steps >= LEAST_STEPS && found.steps <= TREE_MAX_STEPS &&
                        sums.results > 0 && 4 * sums.results <= sums.values;
    scene *made = is_reduction ? scene_of(past, within, &found, sums) : NULL;
    table_clear(&found.slots);
    free(found.threads);
    free(found.edges);
    free(found.nodes);
    return made;
}
