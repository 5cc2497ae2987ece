/** @file
 *  The values of the special registers. */
#ifndef PITFALLS_SIM_EXEC_SPECIAL_H
#define PITFALLS_SIM_EXEC_SPECIAL_H

#include "sim/exec/machine.h"

/** Fills a row with a special register. */
void special_fill(const machine *run, const warp *owner, special_register which, uint32_t *out);

#endif
