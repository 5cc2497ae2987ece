/** @file
 *  Turns UBSan's array index checks into findings. They see what AddressSanitizer cannot: an index
 *  that leaves an array but stays inside the struct or outer array around it. */
#pragma once

#include "sim/device/device.h"

typedef struct bounds_check bounds_check;

/** Takes the arguments of UBSan's handler. */
void bounds_report(device *gpu, const bounds_check *check, uintptr_t index, ptx_position line);
/** Whether an index has been out of bounds, which may have damaged anything. */
bool bounds_have_failed(void);
/** Whether a stray access is the one whose index check has just failed, and so is reported. If
 *  that finding could not name its array, the access's address may do so now. */
bool bounds_explain(device *gpu, host_access access);
