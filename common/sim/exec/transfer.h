/** @file
 *  Moves the bytes of an access that is known to be sound. */
#ifndef PITFALLS_SIM_EXEC_TRANSFER_H
#define PITFALLS_SIM_EXEC_TRANSFER_H

#include "sim/exec/machine.h"

/** Makes an access to a region. With `is_whole`, a load may overwrite the lanes that are idle. */
void transfer(machine *run, const path *by, warp_access *access, bool is_whole);
/** Makes an access to a local object, at each lane's offset from its start. */
void local_transfer(machine *run, const path *by, const warp_access *access);

/** The observers that want to hear of an access, up to a NULL. */
static inline observer *const *watchers_of(const machine *run, const warp_access *access)
{
    static observer *const nobody = NULL;
    region_kind kind = access->region->kind;
    if (kind == REGION_CONSTANT || kind == REGION_PARAMETERS)
        return &nobody;
    return run->watchers[kind == REGION_SHARED  ? CLASS_SHARED
                         : access->is_read_only ? CLASS_READ_ONLY
                                                : CLASS_GLOBAL];
}

#endif
