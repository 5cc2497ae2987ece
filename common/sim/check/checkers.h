/** @file
 *  The checkers that watch every launch. */
#pragma once

#include "sim/check/checker.h"

/** Makes every checker, as a list of observers that goes on with `rest`, which may be NULL. */
observer *checkers_prepend(const check_context *context, observer *rest);
void checkers_destroy(observer *first);
