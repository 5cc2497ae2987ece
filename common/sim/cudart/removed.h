/** @file
 *  The `removed-api` notes, for the old names that lesson/removed_api.h keeps working. */
#ifndef PITFALLS_SIM_CUDART_REMOVED_H
#define PITFALLS_SIM_CUDART_REMOVED_H

#include "sim/ptx/module.h"

/** Notes each call in a module to a shuffle or vote without `_sync`. */
void removed_note_intrinsics(const ptx_module *module);

#endif
