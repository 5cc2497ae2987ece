/** @file
 *  Gives each PTX instruction to an operation, so that those which the passes removed are counted.
 *
 *  Between two operations lie only removed instructions, none of which branches, so each edge runs
 *  a known sequence of them. The end that all edges into an operation have in common belongs to
 *  that operation, since lanes that meet there run it together. The rest belongs to the operation
 *  that the edge leaves, or to one way out of a branch. A thread's count is therefore exact. A
 *  warp's also depends on where its lanes meet, as on a card. */
#pragma once

#include "sim/code/code.h"

/** Sets `tally`, `passed`, `opening` and `first_instructions`, once the operations are final. */
void tally_instructions(decoded_function *made);
