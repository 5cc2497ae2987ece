/** @file
 *  Removes needless jumps, labels and copies, of which `-G` code is full. */
#ifndef PITFALLS_SIM_CODE_DECODE_SIMPLIFY_H
#define PITFALLS_SIM_CODE_DECODE_SIMPLIFY_H

#include "sim/code/linkage.h"

/** Runs the passes that are not in `omitted`, a set of decoder_pass. */
void simplify(decoded_function *made, unsigned omitted);

#endif
