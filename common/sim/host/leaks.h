/** @file
 *  The `leak` notes, for device and host memory that the program never frees. */
#pragma once

#include "sim/device/device.h"

/** Adds to what is live from the caller that allocated a host block. It takes no lock. */
void leaks_count(const volatile void *block, long blocks, long bytes);
void leaks_report(device *gpu);
void leaks_excuse(device *gpu);
