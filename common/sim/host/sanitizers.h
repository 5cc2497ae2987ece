/** @file
 *  Turns AddressSanitizer's reports and the host's crashes into findings. */
#ifndef PITFALLS_SIM_HOST_SANITIZERS_H
#define PITFALLS_SIM_HOST_SANITIZERS_H

#include "sim/device/device.h"

/** Starts to listen to the sanitizer, and silences its own text. */
void sanitizers_listen(void);
/** Starts to handle the signals of a crash. */
void crashes_listen(void);
/** Reports a crash at the current line, unless `cause` is NULL or an earlier finding explains it,
 *  and lets the signal end the program. */
_Noreturn void crash_with(device *gpu, int signal_number, const char *cause);

#endif
