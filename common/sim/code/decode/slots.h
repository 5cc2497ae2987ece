/** @file
 *  The compiler gives every value a register of its own. Most live for a few operations, and by
 *  sharing slots they keep a frame small enough for the processor's nearest cache. */
#ifndef PITFALLS_SIM_CODE_DECODE_SLOTS_H
#define PITFALLS_SIM_CODE_DECODE_SLOTS_H

#include "sim/code/code.h"

/** Lays the slots out in a frame: presets, lasting values and, if it `shares`, scratch. */
void slots_assign(decoded_function *made, bool shares);

#endif
