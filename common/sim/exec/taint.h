/** @file
 *  Follows never-written values, bit by bit, until they matter.
 *
 *  Copying such a value is no mistake: compilers copy padding and dead variables freely. So each
 *  lane of a register or of memory carries the bits that are unknown and an origin, which numbers
 *  the read that first met them. Arithmetic makes its whole result unknown. An operation that only
 *  moves bits is run with the unknown ones clear and then set, and those of the result that differ
 *  are unknown. Observers hear when such bits steer a branch, an address or an atomic, are
 *  printed, or are stored in global memory as more than a copy.
 *
 *  A lane's bit in its bank's `unset` is set exactly when it has an unknown bit, so sound code pays
 *  one test for each operation. A value with an origin holds UNSET_PATTERN, or what was computed
 *  from it, so runs repeat. An origin's stage only rises. */
#pragma once

#include "sim/exec/machine.h"

/** What has been done to a never-written value. It is the low bits of an origin. */
typedef enum taint_stage {
    TAINT_COPIED,
    TAINT_MASKED,
    TAINT_COMPUTED,
    TAINT_STAGE_MASK = 3
} taint_stage;

/** One origin serves all the reads of one region or register at one site in one launch. */
typedef struct origin_record {
    unset_origin public;
    uint64_t launch;
    uint32_t number;
} origin_record;

/** The origin for a read by `lane` that `what` describes by its cause, memory, offset and size. */
uint32_t origin_here(machine *run, const path *by, unsigned lane, const unset_origin *what);
/** What is unknown about a lane's register, which holds the pattern from now on if it is all. */
unset_value register_unset(machine *run, const path *by, slot which, unsigned lane);
void taint_compute(machine *run, const path *by);
/** Reports the lanes in which a register was never written, and returns them. */
lane_mask taint_use(machine *run, const path *by, slot which, unset_use use);
void taint_report(machine *run, const path *by, unsigned lane, unset_use use, uint32_t origin);
/** Whether storing `size` bytes of such a value in a global region is more than a copy. */
bool taint_matters(const machine *run, const path *by, unset_value unset, unsigned size,
                   const region *target);
/** One lane's bytes of a region, at most 8. The origin of never-written ones is this site. */
lane_value region_value(machine *run, const path *by, unsigned lane, const region *source,
                        uint64_t offset, unsigned size);

static inline lane_value register_value(machine *run, const path *by, slot which, unsigned lane)
{
    const frame *within = by->frame;
    lane_value value = {0};
    if (within->registers.unset[which] & lane_bit(lane))
        value.unset = register_unset(run, by, which, lane);
    value.bits = bank_get(&within->registers, which, lane, within->function->slots[which].is_wide);
    return value;
}

static inline void register_write(frame *within, slot which, unsigned lane, lane_value value)
{
    bank_put(&within->registers, which, lane, within->function->slots[which].is_wide, value.bits);
    within->registers.unset[which] &= ~lane_bit(lane);
    if (value.unset.bits)
        bank_mark(&within->registers, which, lane, value.unset);
}
