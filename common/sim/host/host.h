/** @file
 *  The checks of the host's own code: its lines, its accesses, its crashes and its leaks.
 *
 *  They need a program that is built with AddressSanitizer, and only a front that names this table
 *  links them. Signals and the sanitizer belong to the process, so they serve one device. */
#pragma once

#include "sim/device/options.h"

extern const host_hooks host_checks;
