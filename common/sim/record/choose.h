/** @file
 *  Decides which accesses of a history are worth a picture. */
#ifndef PITFALLS_SIM_RECORD_CHOOSE_H
#define PITFALLS_SIM_RECORD_CHOOSE_H

#include "protocol/finding.h"
#include "sim/record/scene_frame.h"

/** The scene of the accesses that a finding speaks of; NULL if the history does not hold them. */
scene *scene_of_finding(const history *past, const finding *item);
/** Writes scenes of how one block uses its arrays. */
void survey_block(const history *past, uint64_t block, int file);

#endif
