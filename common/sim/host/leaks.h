/** @file
 *  The `leak` notes, for device and host memory that the program never frees. */
#ifndef PITFALLS_SIM_HOST_LEAKS_H
#define PITFALLS_SIM_HOST_LEAKS_H

#include "sim/device/device.h"

/** Starts to count the host's allocations. */
void leaks_listen(device *gpu);
void leaks_report(device *gpu);
void leaks_excuse(device *gpu);

#endif
