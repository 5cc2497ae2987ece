/** @file
 *  Finds the user's own source line behind a host call or access. Frames in the simulator, in
 *  nvcc's stubs and in toolkit or system headers are passed over. The caller holds the device. */
#pragma once

#include "base/library_files.h"
#include "sim/ptx/module.h"

/** Says which files are the toolkit's and the system's, and which folders have moved. */
void host_lines_start(library_files *files, const char *moved_folders);
/** The line of the call that returns to `address`, if that is the user's; else zeros. */
ptx_position host_line_of(const void *address);
/** That line, if `caller` is not NULL and has one; else the innermost on the thread's stack. */
ptx_position host_line(const void *caller);
