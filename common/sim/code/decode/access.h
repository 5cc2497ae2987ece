/** @file
 *  Decodes the instructions that concern memory. */
#pragma once

#include "sim/code/decode/decoder.h"

/** Decodes a load, store, atomic, fence or address conversion; false if it is none of them. */
bool decode_access(decoder *self);
