#include "sim/code/decode/tally.h"

#include "base/text.h"

/** The way to an operation, with the instructions before its own. */
typedef struct edge {
    bool exists;
    uint32_t to;
    instruction_run run;
} edge;

/** The last operation is the return that is implied after the last instruction. */
static uint32_t instruction_of(const decoded_function *made, uint32_t index)
{
    return (uint32_t)(index + 1 == made->op_count
                          ? made->source->instruction_count
                          : (size_t)(made->ops[index].source - made->source->instructions));
}

static edge edge_between(const decoded_function *made, uint32_t instruction, uint32_t to)
{
    while (made->ops[to].kind == OP_JOIN)
        to++;
    edge way = {true, to, {instruction, 0}};
    for (; instruction != instruction_of(made, to); way.run.count++)
        instruction = instruction_after(made->source, instruction);
    return way;
}

static edge edge_from(const decoded_function *made, uint32_t index, bool is_taken)
{
    const op *at = &made->ops[index];
    if (is_taken)
        return has_target(at) ? edge_between(made, at->mode, at->target) : (edge){0};
    if (at->kind == OP_JOIN || !falls_through(at) || at->kind == OP_TRAP ||
        at->kind == OP_UNSUPPORTED || at[1].source == at->source)
        return (edge){0};
    return edge_between(made, instruction_of(made, index) + 1, index + 1);
}

/** Cuts what is kept for an edge's operation down to the end that it shares with the edge. */
static void arrive(const decoded_function *made, edge *common, edge way)
{
    if (!way.exists)
        return;
    if (!common[way.to].exists)
        common[way.to] = way;
    instruction_run *kept = &common[way.to].run;
    while (kept->count != way.run.count || kept->first != way.run.first) {
        instruction_run *longer = kept->count > way.run.count ? kept : &way.run;
        *longer =
            (instruction_run){instruction_after(made->source, longer->first), longer->count - 1};
    }
}

static uint32_t unshared(const edge *common, edge way)
{
    return way.exists ? way.run.count - common[way.to].run.count : 0;
}

void tally_instructions(decoded_function *made)
{
    AUTO_FREE edge *common = allocate(made->op_count, sizeof *common);
    edge entry = edge_between(made, 0, 0);
    arrive(made, common, entry);
    for (uint32_t i = 0; i < made->op_count; i++) {
        arrive(made, common, edge_from(made, i, false));
        arrive(made, common, edge_from(made, i, true));
    }
    made->opening = (instruction_run){0, unshared(common, entry)};
    made->first_instructions = allocate(made->op_count, sizeof *made->first_instructions);

    uint32_t tally = 0;
    for (uint32_t i = 0; i < made->op_count; i++) {
        op *at = &made->ops[i];
        at->tally = tally;
        // No edge leads to an instruction's later operations: its first has counted it.
        made->first_instructions[i] =
            common[i].exists ? common[i].run.first : instruction_of(made, i) + 1;
        if (common[i].exists)
            tally += common[i].run.count + (i + 1 < made->op_count);
        if (at->kind == OP_BRANCH) {
            at->passed[0] = unshared(common, edge_from(made, i, false));
            at->passed[1] = unshared(common, edge_from(made, i, true));
        } else {
            tally += unshared(common, edge_from(made, i, at->kind == OP_JUMP));
        }
    }
    size_t count = made->op_count;
    APPEND(made->ops, count, (op){.tally = tally});
}
