/** @file
 *  Decodes the instructions that concern memory. */
#ifndef PITFALLS_SIM_CODE_DECODE_ACCESS_H
#define PITFALLS_SIM_CODE_DECODE_ACCESS_H

#include "sim/code/decode/decoder.h"

/** Decodes a load, store, atomic, fence or address conversion; false if it is none of them. */
bool decode_access(decoder *self);

#endif
