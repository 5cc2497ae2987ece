/** @file
 *  Turns AddressSanitizer's and UBSan's reports into findings. */
#ifndef PITFALLS_SIM_HOST_SANITIZERS_H
#define PITFALLS_SIM_HOST_SANITIZERS_H

#include "sim/device/device.h"

/** Also silences the sanitizer's own text. */
void sanitizers_listen(device *gpu);

#endif
