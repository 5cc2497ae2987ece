/** @file
 *  Gives a module what its DWARF says: the source's names for registers, parameters and variables,
 *  the variables within each local depot, and the calls that were inlined. */
#pragma once

#include "sim/ptx/parser.h"

/** Applies the sections to a module that has been parsed. Damaged DWARF only leaves names out. */
void dwarf_name_module(ptx_parser *parser);
