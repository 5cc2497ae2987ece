/** @file
 *  Instructions and their operands. */
#pragma once

#include "sim/ptx/parser.h"

/** An instruction with its guard, which is added to the function. */
void parse_instruction(ptx_parser *self);
