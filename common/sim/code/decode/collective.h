/** @file
 *  Decodes the instructions at which threads meet. */
#ifndef PITFALLS_SIM_CODE_DECODE_COLLECTIVE_H
#define PITFALLS_SIM_CODE_DECODE_COLLECTIVE_H

#include "sim/code/decode/decoder.h"

/** Decodes a barrier or a warp-wide instruction; false if it is neither. */
bool decode_collective(decoder *self);

#endif
