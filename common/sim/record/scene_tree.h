/** @file
 *  Finds a reduction in a block's accesses: a stored value is taken to be made of whatever its
 *  thread read from the same array since its last store. */
#ifndef PITFALLS_SIM_RECORD_SCENE_TREE_H
#define PITFALLS_SIM_RECORD_SCENE_TREE_H

#include "sim/record/scene_frame.h"

/** The reduction that an access's block makes in its array, or NULL if it makes none. Its rank is
 *  RANK_LOSS if some values never arrive. */
scene *scene_tree(const history *past, const history_entry *within);

#endif
