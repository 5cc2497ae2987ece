/** @file
 *  Finds what a warp's addresses point to. Nearly always they all lie in one region, which one
 *  pass of vector code proves. */
#ifndef PITFALLS_SIM_EXEC_ACCESS_H
#define PITFALLS_SIM_EXEC_ACCESS_H

#include "sim/exec/machine.h"

/** Runs the OP_LOAD, OP_STORE or OP_ATOMIC that a path is at, and prepares its shortcut. */
void access_run(machine *run, const path *by);
/** The region that an address came from, or NULL. A local object is described in `*scratch`. */
region *region_at(machine *run, const path *by, uint64_t address, region *scratch);
/** Whether an access is sound. If not, `fault`, which has its address and size, says why. */
bool access_is_sound(const region *target, access_kind kind, access_fault *fault);
/** Reports a fault, unless `is_quiet`, and ends the launch if a GPU would. */
void access_fail(machine *run, const access_fault *fault, bool is_quiet);

#endif
