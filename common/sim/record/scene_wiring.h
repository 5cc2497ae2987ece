/** @file
 *  Gathers what one block's threads do to an array on one source line, or on two. */
#ifndef PITFALLS_SIM_RECORD_SCENE_WIRING_H
#define PITFALLS_SIM_RECORD_SCENE_WIRING_H

#include "sim/record/scene_frame.h"

/** What the elements picture marks as wrong. */
typedef enum scene_marks {
    MARK_NOTHING,
    MARK_FAULTS, /**< Accesses that were not made. */
    MARK_UNSET,  /**< Reads of what was never written. */
} scene_marks;

/** The lanes of an access that would be marked. */
lane_mask marked_lanes(const history_entry *access, scene_marks marks);
/** The threads of one block against the elements that they touch on one line. */
scene *scene_elements(const history *past, lane_access focus, scene_marks marks);
/** Two accesses to one element that race or, if `is_race` is false, that a barrier orders. */
scene *scene_pair(const history *past, lane_access first, lane_access second, bool is_race);

#endif
