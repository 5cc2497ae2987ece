/** @file
 *  The `removed-api` notes, for the old names that lesson/removed_api.h keeps working. */
#pragma once

#include "sim/ptx/module.h"

/** Notes each call in a module to a shuffle or vote without `_sync`. */
void removed_note_intrinsics(const ptx_module *module);
