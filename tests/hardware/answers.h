/** @file
 *  What it means for the simulator's answers to agree with a GPU's. */
#pragma once

#include "hardware/forms.h"

/** How many of an approximate form's answers the record keeps. */
enum { RECORDED_VALUES = 256 };

/** A hash of a form's text and of all its results. */
uint32_t answers_hash(const form *subject, column results[ROLE_COUNT]);

/** Whether two values of a floating-point kind are close, element by element. A NaN is close only
 *  to a NaN, an infinity only to itself, and a zero not to the other zero. */
bool answers_are_close(const kind *type, tolerance allowed, uint64_t gpu, uint64_t simulator);
