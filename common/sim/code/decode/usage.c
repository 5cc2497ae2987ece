#include "sim/code/decode/usage.h"

#include "base/text.h"

size_t op_input_count(const op *at)
{
    return at->kind == OP_CALL ? 1 + at->call->place_count - at->call->result_count : OP_MAX_INPUTS;
}

slot *op_input(op *at, size_t index)
{
    return at->kind == OP_CALL && index ? &at->call->places[at->call->result_count + index - 1].slot
                                        : &at->in[index];
}

size_t op_output_count(const op *at)
{
    return at->kind == OP_CALL ? at->call->result_count : OP_MAX_OUTPUTS;
}

slot *op_output(op *at, size_t index)
{
    return at->kind == OP_CALL ? &at->call->places[index].slot : &at->out[index];
}

bool ends_run(const op *at)
{
    switch (at->kind) {
    case OP_JOIN:
    case OP_JUMP:
    case OP_BRANCH:
    case OP_CALL:
    case OP_RETURN:
    case OP_EXIT:
    case OP_BARRIER:
    case OP_WARP:
        return true;
    default:
        return false;
    }
}

static void touch(usage *used, uint32_t index, uint32_t run_start, bool writes, bool outlives_run)
{
    if (!used->reads && !used->writes) {
        used->first = index;
        used->is_scratch = writes;
    }
    if (outlives_run || used->first < run_start)
        used->is_scratch = false;
    used->last = index;
    if (writes)
        used->last_write = index;
    (*(writes ? &used->writes : &used->reads))++;
}

usage *usage_find(const decoded_function *made)
{
    usage *used = allocate(made->slot_count, sizeof *used);
    uint32_t run_start = 0;
    for (uint32_t index = 0; index < made->op_count; index++) {
        op *at = &made->ops[index];
        if (at->kind == OP_REMOVED)
            continue;
        // Lanes may wait at these before their inputs are read.
        bool reads_later =
            at->kind == OP_BARRIER || at->kind == OP_WARP || (at->kind == OP_CALL && at->in[0]);
        for (size_t i = 0; i < op_input_count(at); i++)
            touch(&used[*op_input(at, i)], index, run_start, false, reads_later);
        for (size_t i = 0; i < op_output_count(at); i++)
            if (*op_output(at, i))
                touch(&used[*op_output(at, i)], index, run_start, true, ends_run(at));
        if (ends_run(at))
            run_start = index + 1;
    }
    // The caller writes the parameters and reads the results.
    const ptx_function *function = made->source;
    for (size_t i = 0; i < function->result_count + function->parameter_count; i++) {
        usage *passed = &used[made->places[i].slot];
        passed->is_scratch = false;
        (*(i < function->result_count ? &passed->reads : &passed->writes))++;
    }
    return used;
}
