/** @file
 *  What one warp's access costs the memory system. The counts agree with ncu's. */
#pragma once

#include "sim/event/observer.h"

enum { SECTOR_BYTES = 32, BANKS = 32, COST_SET_SIZE = 4096 };

/** A set of numbers that is emptied by moving to a new generation. Zero it before its first use. */
typedef struct cost_scratch {
    uint64_t generation;             /**< In the top bits of the entries that are in the set. */
    uint64_t entries[COST_SET_SIZE]; /**< By open addressing. */
} cost_scratch;

/** The 32-byte sectors that a global access touches. */
unsigned cost_sectors(cost_scratch *scratch, const warp_access *access);
/** The lanes of a wide shared access are served in groups that ask for 128 bytes, or twice as many
 *  lanes if it is a load and neighbours ask for the same thing. */
unsigned cost_lanes_in_a_pass(const warp_access *access);
/** The passes that a shared access needs beyond the least, because its words share a bank. */
unsigned cost_bank_conflicts(cost_scratch *scratch, const warp_access *access);
