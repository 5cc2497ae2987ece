/** @file
 *  What the source calls a symbol. The caller frees each name. */
#pragma once

/** A symbol's source name, as `ptx_function::source_name` has it. */
char *ptx_demangle(const char *symbol);
/** A variable's name, unqualified; NULL if the compiler made the variable up. */
char *demangle_variable(const char *symbol);
