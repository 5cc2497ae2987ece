/** @file
 *  Which of a launch's accesses are ordered before which.
 *
 *  One clock ticks whenever threads synchronise or another block takes over, and an access is
 *  stamped with the time, its site and its thread. Barriers and `__syncwarp` are a time for each
 *  block and warp. Fences and flags, which are rare, are a graph: see knowledge.h. */
#pragma once

#include "sim/check/race/knowledge.h"

enum { STAMP_THREADS = CARD_BLOCK_THREADS, STAMP_THREAD_BITS = 10, STAMP_TIME_SHIFT = 30 };

/** The thread of a stamp, within its block. */
static inline unsigned stamp_thread(stamp made)
{
    return (unsigned)made % STAMP_THREADS;
}

static inline uint32_t stamp_site(stamp made)
{
    return (uint32_t)(made >> STAMP_THREAD_BITS) % SITE_NUMBERS;
}

/** What orders the threads of one running block. */
typedef struct block_order {
    uint64_t number;
    stamp barrier;        /**< Its accesses before this are ordered before all its threads. */
    bool has_finer_order; /**< It has used more than whole barriers. */
    stamp warp_barrier[WARP_SIZE];    /**< Like `barrier`, for each warp. */
    stamp (*lane_barrier)[WARP_SIZE]; /**< For each thread and each lane of its warp; or NULL. */
    knowledge known;                  /**< What all its threads have acquired. */
    knowledge fenced;                 /**< What a flag from any of them would release. */
    struct thread_order *threads;     /**< The same for each thread; NULL until needed. */
    bool has_thread_knowledge;        /**< `threads` holds something. */
} block_order;

/** A stretch of time in which one block ran. */
typedef struct turn {
    stamp start;
    uint64_t block;
} turn;

/** The order of one launch. Zero it before its first use. */
typedef struct ordering {
    stamp now;
    stamp launch_start;   /**< Everything earlier is ordered before the launch. */
    stamp turn_start;     /**< Everything since is the current block's. */
    block_order *current; /**< The block that is running. */
    block_order **slots;
    size_t slot_count;
    turn *turns; /**< Those in which a stamp went into global memory. */
    size_t turn_count;
    knowledge_graph graph; /**< Fences and flags. */
} ordering;

void ordering_start(ordering *self);
void ordering_finish(ordering *self);
void ordering_start_block(ordering *self, const block_view *block);
/** Makes a block that is not the current one current. */
void ordering_switch(ordering *self, const block_view *block);
/** Notes that the current block is about to stamp global memory. */
void ordering_claim_turn(ordering *self);
/** The block that made a stamp in global memory. */
uint64_t ordering_block_of(const ordering *self, stamp made);

/** The current block's threads go on from a barrier. */
void ordering_barrier(ordering *self, const barrier_event *barrier);
void ordering_warp_sync(ordering *self, const warp_event *by);
void ordering_fence(ordering *self, const warp_event *by);
/** One of its threads writes a flag, which holds `*flag`. */
void ordering_release(ordering *self, unsigned thread, knowledge *flag);
/** One of its threads reads a flag. */
void ordering_acquire(ordering *self, unsigned thread, knowledge flag);

/** Whether an access of this launch precedes what a thread of the current block does now. */
bool ordering_precedes(ordering *self, stamp earlier, bool is_shared, unsigned thread);
