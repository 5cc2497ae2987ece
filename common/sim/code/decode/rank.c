#include "sim/code/decode/rank.h"

#include "base/text.h"

typedef struct node {
    uint32_t start, end; /**< Its operations. */
    uint32_t next[2];
    unsigned next_count;
    uint32_t scope;   /**< The loop being ordered; edges out of it are not followed. */
    uint32_t entered; /**< When the search reached it; 0 if it has not. */
    uint32_t reaches; /**< The earliest block on the stack that it leads back to. */
} node;

typedef struct ranker {
    decoded_function *made;
    node *nodes;
    uint32_t *stack;
    size_t depth;
    uint32_t clock;
    uint32_t scopes;
    uint32_t next_rank; /**< Counts down: components are found last first. */
} ranker;

static void search(ranker *self, uint32_t index, uint32_t scope);

/** Ranks the component on top of the stack: its body, without the edges to `head`, then `head`. */
static void rank_component(ranker *self, uint32_t head)
{
    uint32_t scope = ++self->scopes;
    node *block = &self->nodes[head];
    self->made->ops[block->start].is_loop_head =
        self->stack[self->depth - 1] != head || (block->next_count && block->next[0] == head);
    for (uint32_t member = 0; (member = self->stack[--self->depth]) != head;) {
        self->nodes[member].scope = scope;
        self->nodes[member].entered = 0;
    }
    for (unsigned i = 0; i < block->next_count; i++)
        if (self->nodes[block->next[i]].scope == scope && !self->nodes[block->next[i]].entered)
            search(self, block->next[i], scope);
    for (uint32_t i = block->end; i-- > block->start;)
        self->made->ops[i].rank = --self->next_rank;
    block->scope = UINT32_MAX;
}

/** Tarjan's search for strongly connected components. */
static void search(ranker *self, uint32_t index, uint32_t scope)
{
    node *block = &self->nodes[index];
    block->entered = block->reaches = ++self->clock;
    self->stack[self->depth++] = index;
    for (unsigned i = 0; i < block->next_count; i++) {
        const node *next = &self->nodes[block->next[i]];
        if (next->scope == scope && !next->entered)
            search(self, block->next[i], scope);
        if (next->scope == scope && next->reaches < block->reaches)
            block->reaches = next->reaches;
    }
    if (block->reaches == block->entered)
        rank_component(self, index);
}

void rank_operations(decoded_function *made)
{
    ranker self = {.made = made, .next_rank = (uint32_t)made->op_count};
    AUTO_FREE uint32_t *node_at = allocate(made->op_count, sizeof *node_at);
    size_t count = 0;
    for (uint32_t i = 0; i < made->op_count; i++) {
        if (!i || made->ops[i].kind == OP_JOIN || made->ops[i - 1].kind == OP_BRANCH ||
            !falls_through(&made->ops[i - 1]))
            APPEND(self.nodes, count, (node){.start = i});
        self.nodes[count - 1].end = i + 1;
        node_at[i] = (uint32_t)count - 1;
    }
    for (node *block = self.nodes; block < self.nodes + count; block++) {
        const op *last = &made->ops[block->end - 1];
        // What is searched first is ranked last, so the fall-through side of an `if` runs first.
        if (has_target(last))
            block->next[block->next_count++] = node_at[last->target];
        if (falls_through(last))
            block->next[block->next_count++] = node_at[block->end];
    }
    self.stack = allocate(count, sizeof *self.stack);
    if (count)
        search(&self, 0, 0);
    free(self.stack);
    free(self.nodes);
}
