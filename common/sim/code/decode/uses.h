/** @file
 *  Follows each value forwards, whatever the order of execution, to what it is used for. */
#ifndef PITFALLS_SIM_CODE_DECODE_USES_H
#define PITFALLS_SIM_CODE_DECODE_USES_H

#include "sim/code/linkage.h"

/** Gives accesses their traits. A callee that is still being decoded is taken to do anything. */
void trace_uses(decoded_function *made, const linkage *symbols);

#endif
