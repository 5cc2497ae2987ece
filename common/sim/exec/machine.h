/** @file
 *  A launch in progress: its blocks, their warps, and the paths that a warp's lanes have taken. */
#ifndef PITFALLS_SIM_EXEC_MACHINE_H
#define PITFALLS_SIM_EXEC_MACHINE_H

#include "sim/code/address.h"
#include "sim/code/linkage.h"
#include "sim/exec/bank.h"
#include "sim/exec/pattern.h"
#include "sim/exec/special.h"

enum { MAX_BLOCK_THREADS = 1024, BARRIERS = 16 };

/** A site's last sound access, for shortcut.h to repeat. */
typedef struct shortcut {
    pattern pattern;           /**< How its lanes lay. */
    uint64_t stamp;            /**< The machine's, for as long as the rest holds. */
    warp_access access;        /**< What observers were told. */
    observer *const *watchers; /**< Which of them. */
    uint64_t shift;            /**< Turns the address register into an offset. */
    uint64_t lowest;           /**< The least first offset that keeps every lane in bounds. */
    uint64_t span;             /**< How much greater it can be. */
    bool loads_a_word;         /**< It is a plain load of 4 bytes. */
} shortcut;

/** A site, and what the executor remembers there. */
typedef struct site_state {
    site public;             /**< What observers see. */
    region *region;          /**< What the last global access here touched. */
    uint64_t region_stamp;   /**< The machine's stamp when `region` was looked up. */
    bool is_read_only;       /**< Of `region`. */
    uint32_t last_origin;    /**< The latest origin made here, plus 1. */
    struct context *callees; /**< The contexts of calls made here. */
    shortcut shortcut[];     /**< One, for an access. */
} site_state;

/** A function, reached by one chain of calls. Recursion comes back to the same context. */
typedef struct context {
    routine *routine;       /**< The function. */
    struct context *parent; /**< The caller's. */
    const site *caller;     /**< The call. */
    struct context *next;   /**< Another that was called from the same site. */
    site_state **sites;     /**< For each operation, made when first needed. */
} context;

/** One call of a function by some lanes of a warp. */
typedef struct frame {
    bank registers;       /**< Its slots. */
    routine *routine;     /**< The function. */
    context *context;     /**< How it was reached. */
    site_state **sites;   /**< The context's. */
    struct frame *parent; /**< The caller's frame; while spare, the next spare one. */
    const op *call;       /**< The operation there. */
    lane_mask lanes;      /**< Those that have not left. */
    uint32_t base;        /**< Where its local memory starts in the stack. */
    uint32_t depth;       /**< How many frames are above it. */
    struct frame *math;   /**< The math library's call that it is, or is part of; or NULL. */
    lane_mask misled;     /**< In that call, lanes that a never-written value has steered. */
    uint32_t misled_by;   /**< That value's origin. */
    uint64_t filled_for;  /**< The launch whose arguments its presets hold. */
} frame;

/** Whether a path can run. */
typedef enum path_state { PATH_READY, PATH_YIELDED, PATH_AT_BARRIER, PATH_AT_WARP_SYNC } path_state;

/** Lanes of a warp that are at the same operation of the same frame. */
typedef struct path {
    const op *at;      /**< What they do next, or wait at. */
    frame *frame;      /**< Their registers. */
    struct warp *warp; /**< Their warp. */
    lane_mask lanes;   /**< Who they are. */
    path_state state;  /**< Whether they can run. */
    uint32_t barrier;  /**< The number of the barrier that they wait at. */
} path;

/** Up to 32 threads. */
typedef struct warp {
    struct block *block;   /**< Its block. */
    unsigned index;        /**< Within the block. */
    lane_mask live;        /**< Lanes that have not exited. */
    unsigned path_count;   /**< Entries in `paths`. */
    uint32_t laps;         /**< Loop iterations run. */
    bool has_polled;       /**< It has looked at a flag in this iteration. */
    bool is_paused;        /**< It has had its turn in this round. */
    uint64_t changes_seen; /**< The machine's count at its last poll. */
    bank stack;            /**< Local memory, a row for each word. */
    /** Lanes that met at different lines for one warp-wide instruction, the last time any did. */
    warp_event crossed[2];
    path paths[WARP_SIZE]; /**< In no order. */
} warp;

/** One of a block's barriers. */
typedef struct barrier {
    waiter *arrivals;                              /**< Who has come. */
    size_t arrival_count;                          /**< Entries in `arrivals`. */
    size_t capacity;                               /**< Entries that it has ever had. */
    lane_mask came[MAX_BLOCK_THREADS / WARP_SIZE]; /**< For each warp. */
    unsigned threads;                              /**< How many have come. */
    unsigned expected;                             /**< 0 for every live thread. */
    unsigned votes;  /**< How many of them brought a true predicate. */
    bool is_aligned; /**< All came by an aligned instruction. */
} barrier;

/** A seat for a running block. */
typedef struct block {
    block_view view;            /**< What observers see. */
    warp *warps;                /**< As many as the machine says. */
    region *shared;             /**< As many as the kernel has. */
    unsigned live;              /**< Threads that have not exited; 0 if the seat is free. */
    unsigned exited;            /**< Threads that have since the last barrier. */
    bool was_released;          /**< A barrier has just let its threads go. */
    barrier barriers[BARRIERS]; /**< By number. */
} block;

/** A launch in progress. */
typedef struct machine {
    program *code;                       /**< The program. */
    const launch *config;                /**< The launch. */
    linked_kernel *kernel;               /**< Its kernel. */
    observer *observers;                 /**< All of them. */
    observer **watchers[ACCESS_CLASSES]; /**< Those that want accesses; each list ends in NULL. */
    launch_end end;                      /**< LAUNCH_FINISHED while all is well. */
    uint64_t serial;                     /**< Unique to this launch. */
    uint64_t stamp;                      /**< Changes when what sites have cached may be wrong. */
    const block *stamped;                /**< The seat whose shared arrays they have cached. */
    uint64_t instructions;               /**< Warp instructions run. */
    uint64_t clock_reads;                /**< Each moves the clock on. */
    uint64_t changes;                    /**< Counts what could end another thread's wait. */
    uint64_t exits;                      /**< Counts paths that have exited. */
    bool has_polled;                     /**< Lanes have yielded in this round while polling. */
    bool has_read_global;                /**< In this round. */
    bool is_stuck;                       /**< So every long loop yields to the rest of its warp. */
    unsigned threads;                    /**< In a block. */
    unsigned warp_count;                 /**< In a block. */
    block **seats;                       /**< Running blocks, and seats that are free. */
    size_t seat_count;                   /**< Entries in `seats`. */
    uint64_t next_block;                 /**< The number of the next to start. */
    region arguments;                    /**< For a kernel that takes a parameter's address. */
    const region **written;              /**< The regions that stores are aimed at. */
    size_t written_count;                /**< Entries in `written`. */
    uint16_t shared_index[SHARED_NUMBERS];         /**< A number's place in `shared`, plus 1. */
    uint32_t thread_indexes[3][MAX_BLOCK_THREADS]; /**< `threadIdx`, for each thread. */
} machine;

/** Calls one callback of every observer that has it. */
#define TELL(run, callback, ...)                                     \
    for (observer *told = (run)->observers; told; told = told->next) \
        if (told->callback)                                          \
    told->callback(told, __VA_ARGS__)

/** @name sites.c
 *  @{ */
/** The context of a call from `caller`, a site of `parent`; both are NULL for a kernel. */
context *context_for(program *code, context *parent, site_state *caller, routine *callee);
/** Frees every context and site. */
void contexts_destroy(program *code);
/** Makes the site of an operation. */
site_state *site_create(machine *run, const frame *within, const op *at);
/** The site of the operation that a path is at. */
static inline site_state *site_of(machine *run, const path *by)
{
    site_state *known = by->frame->sites[by->at->index];
    return known ? known : site_create(run, by->frame, by->at);
}
/** Some of a path's lanes, as observers see them. */
static inline warp_event event_of(machine *run, const path *by, lane_mask lanes)
{
    return (warp_event){&by->warp->block->view, by->warp->index, lanes, &site_of(run, by)->public};
}
/** Ends the launch because of what a path does. */
void machine_stop(machine *run, const path *by, stop_event why);
/** @} */

/** @name paths.c
 *  @{ */
/** Joins the ready paths that have met, and returns the one to run, or NULL. It may run until it
 *  reaches the rank `*limit`, where others wait. */
path *paths_pick(warp *self, uint32_t *limit);
/** Whether `a` is behind `b`, comparing them in the innermost frame that they share. */
bool path_is_behind(const path *a, const path *b);
/** Moves some of a path's lanes to a new path at the same place. */
path *path_split(path *from, lane_mask lanes);
/** Ends a path's threads. The path is no longer valid. */
void path_exit(machine *run, path *by);
/** @} */

/** Runs a warp until it has exited, waits, or has had its turn. */
void warp_run(machine *run, warp *self);
/** How far the launch has moved `%clock64`. */
uint64_t machine_ticks(const machine *run);
/** Runs the blocks of the launch. */
void blocks_run(machine *run);
/** Frees the seats. */
void blocks_destroy(machine *run);
/** A digest of everything that decides what the running threads do next, but for memory. */
uint64_t machine_digest(const machine *run);
/** Ends the launch as a deadlock of one block's threads, or with NULL of all that are running. */
void machine_deadlock(machine *run, const block *only);
/** Fills a row with a special register. */
void special_fill(const machine *run, const warp *owner, special_register which, uint32_t *out);

/** @name frames.c
 *  @{ */
/** A frame for some lanes; `parent` is NULL for a kernel. */
frame *frame_open(machine *run, warp *owner, context *where, frame *parent, lane_mask lanes);
/** Takes lanes out of a frame, which is spare once none is left. */
void frame_leave(frame *self, lane_mask lanes);
/** Frees a routine's spare frames. */
void frames_destroy(routine *owner);
/** Runs an OP_CALL. Lanes that call another function are left on a path of their own. */
void call_enter(machine *run, path *by);
/** Runs an OP_RETURN. */
void call_return(machine *run, path *by);
/** Runs an OP_CALL of a builtin. */
void builtin_run(machine *run, const path *by);
/** @} */

/** @name barrier.c and exchange.c
 *  @{ */
/** Runs an OP_BARRIER. */
void barrier_arrive(machine *run, path *by);
/** Forgets who has come to a barrier. */
void barrier_clear(barrier *self);
/** Opens any barrier that threads' exits have made complete. */
void barriers_recount(machine *run, block *owner);
/** Runs every OP_WARP whose members have all come. */
void exchanges_resolve(machine *run, warp *self);
/** Runs one whose members never will, after reporting it; false if no lanes wait at one. */
bool exchanges_force(machine *run, warp *self);
/** @} */

/** @name taint.c: values that were never written
 *  @{ */
/** What has been done to such a value. It is the low bits of an origin. */
typedef enum taint_stage {
    TAINT_COPIED,
    TAINT_MASKED,
    TAINT_COMPUTED,
    TAINT_STAGE_MASK = 3
} taint_stage;
/** The origin for a read by `lane` that `what` describes by its cause, memory, offset and size. */
uint32_t origin_here(machine *run, const path *by, unsigned lane, const unset_origin *what);
/** Frees the origins. */
void origins_destroy(program *code);
/** What is unknown about a lane's register, which holds the pattern from now on if it is all. */
unset_value register_unset(machine *run, const path *by, slot which, unsigned lane);
/** Runs an OP_COMPUTE that has a never-written source. */
void taint_compute(machine *run, const path *by);
/** Reports the lanes in which a register was never written, and returns them. */
lane_mask taint_use(machine *run, const path *by, slot which, unset_use use);
/** Reports one lane's use of a never-written value. */
void taint_report(machine *run, const path *by, unsigned lane, unset_use use, uint32_t origin);
/** Whether storing `size` bytes of such a value in a global region is more than a copy. */
bool taint_matters(const machine *run, const path *by, unset_value unset, unsigned size,
                   const region *target);
/** @} */

#endif
