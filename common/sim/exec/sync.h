/** @file
 *  Where threads wait for each other: at a block's barriers, and at the exchanges of a warp, which
 *  are `__syncwarp`, shuffles, votes, matches and reductions. Lanes meet when they wait at the same
 *  kind of exchange with the same mask, on whatever line. */
#pragma once

#include "sim/exec/machine.h"

void barrier_arrive(machine *run, path *by);
void barrier_clear(barrier *self);
/** Opens any barrier that threads' exits have made complete. */
void barriers_recount(machine *run, block_slot *owner);
/** Runs every OP_WARP whose members have all come. */
void exchanges_resolve(machine *run, warp *self);
/** Runs one whose members never will, after reporting it; false if no lanes wait at one. */
bool exchanges_force(machine *run, warp *self);
