/** @file
 *  Sorts the words of one warp's access into sectors, or into banks and passes. */
#ifndef PITFALLS_SIM_RECORD_SCENE_WARP_H
#define PITFALLS_SIM_RECORD_SCENE_WARP_H

#include "sim/record/scene_frame.h"

/** How many times the least cost an access has, in sixteenths. */
int access_waste(const history_entry *access);
/** The sectors of a global access, or the banks of a shared one. */
scene *scene_warp(const history *past, const history_entry *access, picture_rank rank);

#endif
