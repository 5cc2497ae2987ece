/** @file
 *  Decides which accesses of a history are worth a picture. */
#ifndef PITFALLS_SIM_RECORD_CHOOSE_H
#define PITFALLS_SIM_RECORD_CHOOSE_H

#include "protocol/finding.h"
#include "sim/record/scenes.h"

/** The picture of the accesses that a finding speaks of, if the history holds them. */
picture picture_of_finding(const history *past, const finding *item);
/** Sends pictures of how one block uses its arrays. */
void survey_block(const history *past, uint64_t block, FILE *out);

#endif
