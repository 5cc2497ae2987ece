/** @file
 *  A block's barriers. */
#ifndef PITFALLS_SIM_EXEC_BARRIER_H
#define PITFALLS_SIM_EXEC_BARRIER_H

#include "sim/exec/machine.h"

/** Runs an OP_BARRIER. */
void barrier_arrive(machine *run, path *by);
/** Forgets who has come to a barrier. */
void barrier_clear(barrier *self);
/** Opens any barrier that threads' exits have made complete. */
void barriers_recount(machine *run, block_slot *owner);

#endif
