/** @file
 *  The latest accesses and barriers of one launch, from which its scenes are taken. */
#pragma once

#include "base/table.h"
#include "sim/record/elements.h"

/** One warp's access or, without an array, one block's barrier. */
typedef struct history_entry {
    const site *site;
    const region *array; /**< One description for every block's copy; it has no bytes. */
    uint64_t block;
    uint32_t interval; /**< The barriers that the block has passed, this one included. */
    unsigned warp;
    lane_mask lanes;
    lane_mask unset; /**< Who reads what was never written. */
    bool is_fault;   /**< The access was not made, for this `cause`. */
    enum fault_cause cause;
    uint32_t size;
    int64_t offsets[WARP_SIZE];
    uint64_t values[WARP_SIZE]; /**< What is stored, if it is at most 8 bytes. */
} history_entry;

/** One thread's part in an access. */
typedef struct lane_access {
    const history_entry *access;
    unsigned lane;
} lane_access;

/** A history. Start it zeroed. */
typedef struct history {
    const launch *config;
    history_entry *ring;
    uint64_t total;       /**< Recorded so far; the ring holds only the latest. */
    hash_table arrays;    /**< Copies of regions' descriptions, which outlast a block. */
    hash_table intervals; /**< For each block slot, the barriers that its block has passed. */
} history;

/** Visits what a history still holds, oldest first. */
#define FOR_ACCESSES(each, past)                                                 \
    for (const history_entry *(each) = history_next(past, NULL); (each) != NULL; \
         (each) = history_next(past, each))

/** Forgets the launch before. */
void history_begin(history *self, const launch *config);
void history_clear(history *self);
void history_add_block(history *self, const block_view *block);
void history_add_access(history *self, const warp_access *access);
/** Adds an access that is not made, if it has an array. */
void history_add_fault(history *self, const access_fault *fault);
void history_add_barrier(history *self, const barrier_event *barrier);
/** The access after `previous`, or the oldest if that is NULL; NULL after the newest. */
const history_entry *history_next(const history *self, const history_entry *previous);

/** The array of an access, as the source sees it. */
ptx_source_name access_view(const history *self, const history_entry *access);
/** Both are flattened. */
unsigned lane_thread(lane_access at);
int64_t lane_element(const history *self, lane_access at);
