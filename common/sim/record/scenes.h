/** @file
 *  Makes a scene of each kind from a launch's history. The caller frees it and its items. */
#pragma once

#include "protocol/scene.h"
#include "sim/record/history.h"

typedef enum scene_marks {
    MARK_NOTHING,
    MARK_FAULTS, /**< Accesses that were not made. */
    MARK_UNSET,  /**< Reads of what was never written. */
} scene_marks;

lane_mask marked_lanes(const history_entry *access, scene_marks marks);
/** The threads of one block against the elements that they touch on one line. */
scene *scene_elements(const history *past, lane_access focus, scene_marks marks);
/** Two accesses to one element that race or, if `is_race` is false, that a barrier orders. */
scene *scene_pair(const history *past, lane_access first, lane_access second, bool is_race);
/** The reduction that an access's block makes in its array, or NULL if it makes none. Its rank is
 *  RANK_LOSS if some values never arrive. */
scene *scene_tree(const history *past, const history_entry *within);
/** How many times the least cost an access has, in sixteenths. */
int access_waste(const history_entry *access);
/** The sectors of a global access, or the banks of a shared one. */
scene *scene_warp(const history *past, const history_entry *access, picture_rank rank);

/** A scene about an access's array, which quotes its line. The title follows the kernel's name. */
scene *scene_create(const history *past, const history_entry *about, picture_kind kind,
                    picture_rank rank, phrase title);
/** Sets the first or the second line to quote. */
void scene_quote(scene *self, unsigned which, const site *where);
