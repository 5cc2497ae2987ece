/** @file
 *  One source file to one object file. Only the toolchain uses this. */
#ifndef PITFALLS_TOOLCHAIN_COMPILE_H
#define PITFALLS_TOOLCHAIN_COMPILE_H

#include "toolchain/build.h"

/** Compiles a unit into the cache, unless it `may_recall` an object and finds one there. */
void compile_unit(const build_plan *plan, unit *self, bool may_recall);

#endif
