/** @file
 *  Runs a program's kernels, on the calling thread and in a fixed order. */
#ifndef PITFALLS_SIM_EXEC_EXECUTOR_H
#define PITFALLS_SIM_EXEC_EXECUTOR_H

#include "sim/event/observer.h"

/** All that changes as a program's code runs, but for its memory. */
typedef struct executor executor;

/** An executor for `code`, which must outlive it. */
executor *executor_create(program *code);
/** Frees it, with the sites and origins that observers were shown. */
void executor_destroy(executor *self);
/** Does without a set of access_shortcut, so that a test can see that they change nothing. */
void executor_omit_shortcuts(executor *self, unsigned shortcuts);
/** Runs a launch to its end, and tells the observers, a list linked by `next`, what happens. */
launch_result executor_run(executor *self, const launch *config, observer *observers);

#endif
