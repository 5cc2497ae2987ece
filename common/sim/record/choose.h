/** @file
 *  Decides which accesses of a history are worth a picture, and writes their scenes to a file. */
#pragma once

#include "protocol/finding.h"
#include "sim/record/history.h"

/** False if the history does not hold the accesses that the finding speaks of. */
bool illustrate_finding(const history *past, const finding *item, int file);
/** Shows how one block uses its first few arrays. */
void survey_block(const history *past, uint64_t block, int file);
