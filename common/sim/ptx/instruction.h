/** @file
 *  Instructions and their operands. */
#ifndef PITFALLS_SIM_PTX_INSTRUCTION_H
#define PITFALLS_SIM_PTX_INSTRUCTION_H

#include "sim/ptx/parser.h"

/** An instruction with its guard, which is added to the function. */
void parse_instruction(ptx_parser *self);

#endif
