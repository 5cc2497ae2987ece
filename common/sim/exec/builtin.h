/** @file
 *  The functions that the driver gives device code: printf, assert, malloc and free. */
#pragma once

#include "sim/exec/machine.h"

void builtin_run(machine *run, const path *by);
