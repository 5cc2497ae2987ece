/** @file
 *  The latest accesses and barriers of one launch, from which its pictures are drawn. */
#ifndef PITFALLS_SIM_RECORD_HISTORY_H
#define PITFALLS_SIM_RECORD_HISTORY_H

#include "base/table.h"
#include "sim/record/elements.h"

/** One warp's access, or one block's barrier. */
typedef struct deed {
    const site *site;           /**< Where. */
    const region *array;        /**< The history's description of it; NULL for a barrier. */
    uint64_t block;             /**< Whose. */
    uint32_t interval;          /**< The barriers that the block has passed, this one included. */
    unsigned warp;              /**< Within the block. */
    lane_mask lanes;            /**< Who takes part. */
    lane_mask unset;            /**< Who reads what was never written. */
    bool is_fault;              /**< The access was not made. */
    enum fault_cause cause;     /**< Why not. */
    uint32_t size;              /**< Bytes for each lane. */
    int64_t offsets[WARP_SIZE]; /**< For the lanes that take part. */
    uint64_t values[WARP_SIZE]; /**< What they store, if it is at most 8 bytes. */
} deed;

/** One thread's part in a deed. */
typedef struct moment {
    const deed *deed; /**< NULL for none. */
    unsigned lane;    /**< Its lane. */
} moment;

/** A history. Start it zeroed. */
typedef struct history {
    const launch *config;  /**< The launch. */
    deed *deeds;           /**< A ring. */
    uint64_t total;        /**< Deeds so far; the ring holds only the latest. */
    uint64_t newest_block; /**< The last to start. */
    hash_table arrays;     /**< Copies of regions' descriptions, which outlast a block. */
    hash_table intervals;  /**< For each seat, the barriers that its block has passed. */
} history;

/** Visits the deeds that a history still holds, oldest first. */
#define FOR_DEEDS(each, past)                                           \
    for (const deed *(each) = history_next(past, NULL); (each) != NULL; \
         (each) = history_next(past, each))

/** Forgets the launch before. */
void history_begin(history *self, const launch *config);
/** Frees a history. */
void history_clear(history *self);
/** Notes that a block starts. */
void history_add_block(history *self, const block_view *block);
/** Adds an access. */
void history_add_access(history *self, const warp_access *access);
/** Adds an access that is not made, if it has an array. */
void history_add_fault(history *self, const access_fault *fault);
/** Adds a barrier. */
void history_add_barrier(history *self, const barrier_event *barrier);
/** The deed after `previous`, or the oldest if that is NULL; NULL after the newest. */
const deed *history_next(const history *self, const deed *previous);

/** The flattened thread of a moment. */
unsigned moment_thread(moment at);
/** The array of a deed, as the source sees it. */
array_view deed_view(const history *self, const deed *access);
/** The element of a moment. */
int64_t moment_element(const history *self, moment at);

#endif
