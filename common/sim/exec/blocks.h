/** @file
 *  Runs blocks one after another, and side by side only when those that are running seem to be
 *  waiting for others. A round gives every running warp a turn. A state that comes round again with
 *  no change to memory is a deadlock. */
#ifndef PITFALLS_SIM_EXEC_BLOCKS_H
#define PITFALLS_SIM_EXEC_BLOCKS_H

#include "sim/exec/machine.h"

/** Runs the blocks of the launch, until all have ended or `end` says why not. */
void blocks_run(machine *run);
/** Frees the block slots. */
void blocks_destroy(machine *run);

#endif
