/** @file
 *  The interpreter's loop. It runs one path of a warp until another has a better claim. */
#pragma once

#include "sim/exec/machine.h"

/** Runs a warp until it has exited, waits, or has had its turn. */
void warp_run(machine *run, warp *self);
/** How far the launch has moved `%clock64`. */
uint64_t machine_ticks(const machine *run);
