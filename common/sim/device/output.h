/** @file
 *  Holds what kernels print until the host waits, as a GPU does. */
#ifndef PITFALLS_SIM_DEVICE_OUTPUT_H
#define PITFALLS_SIM_DEVICE_OUTPUT_H

#include "sim/device/status.h"
#include "sim/ptx/module.h"

#include <stdio.h>

void device_show_output(device *gpu);
/** Drops what is held, with a `lost-output` note, when the program ends without waiting. */
void device_lose_output(device *gpu);

// For the device's own modules.

struct output *output_create(FILE *destination);
void output_destroy(struct output *self);
/** Drops what is held, and says whether there was any. */
bool output_discard(struct output *self);
/** Where the kernel that is launched at a line prints. */
FILE *output_for_launch(struct output *self, ptx_position line);

#endif
