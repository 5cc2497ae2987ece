/** @file
 *  Recognises threads that can go no further, and says where they wait. */
#ifndef PITFALLS_SIM_EXEC_DEADLOCK_H
#define PITFALLS_SIM_EXEC_DEADLOCK_H

#include "sim/exec/machine.h"

/** A digest of everything that decides what the running threads do next, but for memory. */
uint64_t machine_digest(const machine *run);
/** Ends the launch as a deadlock of one block's threads, or with NULL of all that are running. */
void machine_deadlock(machine *run, const block_slot *only);

#endif
