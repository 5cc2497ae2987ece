/** @file
 *  The functions that the driver gives device code: printf, assert, malloc and free. */
#ifndef PITFALLS_SIM_EXEC_BUILTIN_H
#define PITFALLS_SIM_EXEC_BUILTIN_H

#include "sim/exec/machine.h"

/** Runs an OP_CALL of a builtin. */
void builtin_run(machine *run, const path *by);

#endif
