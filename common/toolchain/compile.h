/** @file
 *  One source file to one object file. Only the toolchain uses this. */
#pragma once

#include "toolchain/build.h"

/** A parallel_step for a build_plan: finds a unit's object in the cache, or compiles it. */
void compile_unit(void *context, size_t index);
