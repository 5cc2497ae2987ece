/** @file
 *  How a warp's lanes part and meet again. */
#ifndef PITFALLS_SIM_EXEC_PATHS_H
#define PITFALLS_SIM_EXEC_PATHS_H

#include "sim/exec/machine.h"

/** Joins the ready paths that have met, and returns the one to run, or NULL. It may run until it
 *  reaches the rank `*limit`, where others wait. */
path *paths_pick(warp *self, uint32_t *limit);
/** Whether `a` is behind `b`, comparing them in the innermost frame that they share. */
bool path_is_behind(const path *a, const path *b);
/** Moves some of a path's lanes to a new path at the same place. */
path *path_split(path *from, lane_mask lanes);

#endif
