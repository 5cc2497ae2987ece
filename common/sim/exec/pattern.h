/** @file
 *  How a warp's addresses lie relative to its first lane's.
 *
 *  An instruction nearly always repeats its last pattern at a new start. Proving that takes one
 *  pass of vector code, and then its bounds, its shape and its cost are already known. */
#ifndef PITFALLS_SIM_EXEC_PATTERN_H
#define PITFALLS_SIM_EXEC_PATTERN_H

#include "sim/event/observer.h"

/** The last pattern of one site. */
typedef struct pattern {
    int64_t steps[WARP_SIZE];         /**< From the first lane's address; 0 for idle lanes. */
    uint32_t narrow_steps[WARP_SIZE]; /**< The same, for 32-bit addresses. */
    int64_t lowest, highest;
    uint64_t any_bits; /**< All of them, or-ed. */
    uint64_t serial;   /**< Changes with the pattern; 0 before the first. */
    lane_mask lanes;
    access_shape shape;
} pattern;

/** Takes a new pattern from an access's offsets, given its first lane's. */
void pattern_learn(pattern *self, const warp_access *access, uint64_t first);

/** Whether an access repeats the pattern. */
INLINED bool pattern_holds(const pattern *self, const uint64_t *offsets, lane_mask lanes,
                           uint64_t first)
{
    uint64_t any_astray = 0;
    FOR_LANES (lane)
        any_astray |= (offsets[lane] - first) ^ (uint64_t)self->steps[lane];
    return !any_astray && lanes == self->lanes;
}

#endif
