/** @file
 *  The passes that make code quicker, less those in `omitted`, a set of decoder_pass. */
#pragma once

#include "sim/code/linkage.h"

/** Removes needless jumps, labels and copies, of which `-G` code is full. */
void simplify(decoded_function *made, unsigned omitted);
/** Lays the slots out in a frame: presets, lasting values and scratch. The compiler gives every
 *  value a register of its own. Most live for a few operations, and by sharing slots they keep a
 *  frame small enough for the processor's nearest cache. */
void slots_assign(decoded_function *made, unsigned omitted);
