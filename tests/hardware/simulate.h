/** @file
 *  Runs a form on the simulator's instructions, with no executor around them. */
#pragma once

#include "hardware/forms.h"
#include "sim/ptx/module.h"

/** Parses a module whose one function is the form. NULL if it does not parse. */
ptx_module *form_parse(const form *subject);

/** Fills the column of each result. Returns false if the simulator refuses the form. */
bool form_simulate(const form *subject, column sources[ROLE_COUNT], column results[ROLE_COUNT]);
