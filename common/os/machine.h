/** @file
 *  What the machine may deny a child: room on a disk, and what `ulimit` takes away. Each check
 *  returns false, with STATUS_UNJUDGED and the cause, if the machine is at fault. */
#pragma once

#include "os/failure.h"

#include <stdint.h>
#include <sys/resource.h>

/** Records a fault of the machine, adding the limits that are in force, and returns false. */
bool machine_fault(failure *why, const char *format, ...) G_GNUC_PRINTF(2, 3);
/** Checks that a file of `bytes` can be made in `folder`. */
bool machine_has_room(const char *folder, off_t bytes, failure *why);
/** Checks that a limit such as RLIMIT_AS is `least` or more, as `who` needs. */
bool machine_allows(int resource, uint64_t least, const char *who, failure *why);
/** Checks that the signal which ended `who` came from no limit, and from no lack of memory. */
bool machine_spared(const char *who, int signal_number, failure *why);
