/** @file
 *  The warp-wide instructions: `__syncwarp`, shuffles, votes, matches and reductions. Lanes meet
 *  when they wait at the same kind of instruction with the same mask, on whatever line. */
#ifndef PITFALLS_SIM_EXEC_EXCHANGE_H
#define PITFALLS_SIM_EXEC_EXCHANGE_H

#include "sim/exec/machine.h"

/** Runs every OP_WARP whose members have all come. */
void exchanges_resolve(machine *run, warp *self);
/** Runs one whose members never will, after reporting it; false if no lanes wait at one. */
bool exchanges_force(machine *run, warp *self);

#endif
