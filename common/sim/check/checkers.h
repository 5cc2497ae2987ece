/** @file
 *  The checkers that watch every launch. */
#ifndef PITFALLS_SIM_CHECK_CHECKERS_H
#define PITFALLS_SIM_CHECK_CHECKERS_H

#include "protocol/counts.h"
#include "sim/check/reporter.h"
#include "sim/event/observer.h"

/** What a checker may use. It outlives the checkers. */
typedef struct check_context {
    reporter *findings;   /**< Where findings go. */
    memory *memory;       /**< The device's allocations. */
    probe_counts *counts; /**< The checkers add all but the runtime's own counts. */
} check_context;

/** Makes every checker, as a list for launch_run(). */
observer *checkers_create(const check_context *context); // OLD
/** Makes every checker, as a list of observers that goes on with `rest`, which may be NULL. */
observer *checkers_prepend(const check_context *context, observer *rest);
/** Destroys a list of observers. */
void checkers_destroy(observer *first);

#endif
