#include "base/text.h"
#include "sim/exec/machine.h"

#include <stdlib.h>

enum { FATE = SITE_DECIDES | SITE_SEEDS_CAS | SITE_USED };

context *context_for(program *code, context *parent, site_state *caller, routine *callee)
{
    for (context *known = caller ? caller->callees : NULL; known; known = known->next)
        if (known->routine == callee)
            return known;
    for (context *outer = parent; outer; outer = outer->parent)
        if (outer->routine == callee)
            return outer;
    context *made = allocate(1, sizeof *made);
    *made = (context){.routine = callee,
                      .parent = parent,
                      .sites = allocate(callee->op_count, sizeof(site_state *))};
    if (caller) {
        made->caller = &caller->public;
        made->next = caller->callees;
        caller->callees = made;
    }
    APPEND(code->contexts, code->context_count, made);
    return made;
}

void contexts_destroy(program *code)
{
    for (size_t i = 0; i < code->context_count; i++) {
        context *known = code->contexts[i];
        for (size_t k = 0; k < known->routine->op_count; k++)
            free(known->sites[k]);
        free(known->sites);
        free(known);
    }
    free(code->contexts);
}

static bool is_users(const program *code, const ptx_position *position)
{
    return position->file && !is_library_file(code->libraries, position->file);
}

site_state *site_create(machine *run, const frame *within, const op *at)
{
    const site *caller = within->context->caller;
    const ptx_position *position = &at->source->position;
    bool in_library = !is_users(run->code, position);
    while (position && !is_users(run->code, position))
        position = position->inlined_at;
    if (!position)
        position = caller ? &caller->position : &run->config->launched_at;

    site_state *made = allocate(1, sizeof *made + (is_access(at) ? sizeof(shortcut) : 0));
    made->public = (site){
        .id = ++run->code->site_count,
        .position = *position,
        .caller = caller,
        .in_library = in_library,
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
