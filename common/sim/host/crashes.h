/** @file
 *  Turns the host's crashes into findings. */
#ifndef PITFALLS_SIM_HOST_CRASHES_H
#define PITFALLS_SIM_HOST_CRASHES_H

#include "sim/device/device.h"

void crashes_listen(device *gpu, host_crash_handler *end);
/** Reports a crash at the current line, unless `cause` is NULL or an earlier finding explains it,
 *  and has the front end the program. */
_Noreturn void crash_with(device *gpu, int signal_number, const char *cause);

#endif
