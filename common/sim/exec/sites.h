/** @file
 *  Where in the program lanes are, as observers are told it. */
#ifndef PITFALLS_SIM_EXEC_SITES_H
#define PITFALLS_SIM_EXEC_SITES_H

#include "sim/exec/machine.h"

/** The context of a call from `caller`, a site of `parent`; both are NULL for a kernel. */
context *context_for(machine *run, context *parent, site_state *caller,
                     const decoded_function *callee);
/** Makes the site of an operation. */
site_state *site_create(machine *run, const frame *within, const op *at);
/** The site of the operation that a path is at. */
static inline site_state *site_of(machine *run, const path *by)
{
    site_state *known = by->frame->sites[by->at->index];
    return known ? known : site_create(run, by->frame, by->at);
}
/** Some of a path's lanes, as observers see them. */
static inline warp_event event_of(machine *run, const path *by, lane_mask lanes)
{
    return (warp_event){&by->warp->block->view, by->warp->index, lanes, &site_of(run, by)->public};
}
/** Ends the launch because of what a path does. */
void machine_stop(machine *run, const path *by, stop_event why);
/** Tells observers that some lanes have run these instructions of a frame's function. */
void tell_instructions(machine *run, const warp *owner, const frame *within, lane_mask lanes,
                       instruction_run ran);

#endif
