/** @file
 *  Declarations of variables, registers and parameters, with their initialisers. */
#pragma once

#include "sim/ptx/parser.h"

typedef struct ptx_linkage {
    bool is_extern;
    bool is_visible; /**< `.visible`, `.weak` or `.common`. */
} ptx_linkage;

/** Any of `.extern`, `.visible`, `.weak` and `.common`. */
ptx_linkage parse_linkage(ptx_parser *self);
/** `.attribute(...)`, if it comes next. Returns whether it says `.managed`. */
bool parse_attribute(ptx_parser *self);
/** A whole declaration of variables or registers, in the module or in a block. */
void parse_variables(ptx_parser *self, ptx_linkage linkage);
/** One parameter or result, which is added to the function. */
void parse_parameter(ptx_parser *self);
