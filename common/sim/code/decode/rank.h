/** @file
 *  Orders the basic blocks so that each comes after those that lead to it, and a loop's exits
 *  after the whole loop. Running the lowest-ranked lanes first then reunites a warp wherever its
 *  paths meet, however the compiler laid the code out. */
#pragma once

#include "sim/code/code.h"

/** Sets each operation's `rank` and `is_loop_head`. */
void rank_operations(decoded_function *made);
