/** @file
 *  Functions: their signatures, blocks and labels. */
#ifndef PITFALLS_SIM_PTX_FUNCTION_H
#define PITFALLS_SIM_PTX_FUNCTION_H

#include "sim/ptx/variables.h"

/** A declaration or definition that starts with `.entry` or `.func`. */
void parse_function(ptx_parser *self, ptx_linkage linkage);
/** The strings and semicolon after `.pragma`. */
void parse_pragma(ptx_parser *self);

#endif
