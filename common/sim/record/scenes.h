/** @file
 *  Makes pictures out of a launch's history. A picture whose `svg` is NULL could not be made. */
#ifndef PITFALLS_SIM_RECORD_SCENES_H
#define PITFALLS_SIM_RECORD_SCENES_H

#include "protocol/picture.h"
#include "render/canvas.h"
#include "sim/record/history.h"

/** What the elements picture marks as wrong. */
typedef enum scene_marks {
    MARK_NOTHING,
    MARK_FAULTS, /**< Accesses that were not made. */
    MARK_UNSET,  /**< Reads of what was never written. */
} scene_marks;

/** The threads of one block against the elements that they touch on one line. */
picture scene_elements(const history *past, moment focus, scene_marks marks);
/** Two accesses to one element that race or, if `is_race` is false, that a barrier orders. */
picture scene_pair(const history *past, moment first, moment second, bool is_race);
/** The reduction that a block makes in a shared array, if it makes one. Its rank is RANK_LOSS if
 *  some values never arrive. */
picture scene_tree(const history *past, const deed *within);
/** How many times the least cost an access has, in sixteenths. */
unsigned scene_waste(const deed *access);
/** The sectors or banks of one warp's access. */
picture scene_warp(const history *past, const deed *access);

/** "Kernel smooth: " and the rest of a title. */
phrase scene_title(const history *past, phrase rest);
/** Closes a canvas and makes it the picture of a deed's array. */
picture scene_finish(const history *past, const deed *about, picture made, canvas *on,
                     const char *caption);

#endif
