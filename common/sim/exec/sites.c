#include "sim/exec/sites.h"

enum { FATE = SITE_DECIDES | SITE_SEEDS_CAS | SITE_USED };

context *context_for(machine *run, context *parent, site_state *caller,
                     const decoded_function *callee)
{
    for (context *known = caller ? caller->callees : NULL; known; known = known->next)
        if (known->function == callee)
            return known;
    for (context *outer = parent; outer; outer = outer->parent)
        if (outer->function == callee)
            return outer;
    uintptr_t key = (uintptr_t)callee;
    function_state *state = table_record(&run->owner->functions, &key, sizeof key);
    if (state->root)
        return state->root;
    context **list = caller ? &caller->callees : &state->root;
    context made = {
        callee,
        state,
        parent,
        caller ? &caller->public : NULL,
        *list,
        .sites = arena_allocate(&run->owner->arena, callee->op_count * sizeof(site_state *))};
    return *list = arena_copy(&run->owner->arena, &made, sizeof made);
}

static bool is_users(const machine *run, const ptx_position *position)
{
    return position->file && !is_library_file(run->symbols->libraries, position->file);
}

/** The innermost of the user's lines that led to an instruction. */
static ptx_position users_line(const machine *run, const context *where,
                               const ptx_instruction *source)
{
    for (const ptx_position *each = &source->position; each; each = each->inlined_at)
        if (is_users(run, each))
            return *each;
    return where->caller ? where->caller->position : run->config->launched_at;
}

void tell_instructions(machine *run, const warp *owner, const frame *within, lane_mask lanes,
                       instruction_run ran)
{
    const ptx_function *source = within->function->source;
    context *where = within->context;
    if (!where->lines)
        where->lines =
            arena_allocate(&run->owner->arena, source->instruction_count * sizeof *where->lines);
    for (uint32_t at = ran.first; ran.count-- > 0; at = instruction_after(source, at)) {
        if (!where->lines[at].file)
            where->lines[at] = users_line(run, where, &source->instructions[at]);
        instruction_event event = {&owner->block->view, owner->index, lanes,
                                   &source->instructions[at], where->lines[at]};
        TELL(run, on_instruction, &event);
    }
}

site_state *site_create(machine *run, const frame *within, const op *at)
{
    const site *caller = within->context->caller;
    site_state *made =
        arena_allocate(&run->owner->arena, sizeof *made + (is_access(at) ? sizeof(shortcut) : 0));
    made->public = (site){
        .id = ++run->owner->site_count,
        .position = users_line(run, within->context, at->source),
        .caller = caller,
        .in_library = !is_users(run, &at->source->position),
        .kind = at->kind == OP_STORE    ? ACCESS_WRITE
                : at->kind == OP_ATOMIC ? ACCESS_UPDATE
                                        : ACCESS_READ,
        .traits = at->traits | (caller && at->traits & SITE_RETURNED ? caller->traits & FATE : 0),
        .type = at->source->types[0],
    };
    within->sites[at->index] = made;
    if (made->public.id >= SITE_LIMIT && run->end == LAUNCH_FINISHED) {
        run->end = LAUNCH_UNSUPPORTED;
        stop_event why = {
            run->end, .detail = "more than a million different accesses and calls in one program",
            .is_limit = true};
        TELL(run, on_stop, &why);
    }
    return made;
}

void machine_stop(machine *run, const path *by, stop_event why)
{
    waiter cause = {.by = event_of(run, by, by->lanes)};
    why.threads = &cause;
    why.thread_count = 1;
    run->end = why.end;
    TELL(run, on_stop, &why);
}
