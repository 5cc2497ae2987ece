/** @file
 *  The file that carries findings from a run to the command.
 *
 *  Every process of the run appends JSON objects, one a line. A later line with the same `process`
 *  and `id` replaces an earlier one, so a finding is on disk before the program can crash and its
 *  count can still grow. A line counts only what happened in its own process; the reader adds up
 *  what several processes say of the same mistake. */
#ifndef PITFALLS_PROTOCOL_REPORT_FILE_H
#define PITFALLS_PROTOCOL_REPORT_FILE_H

#include "protocol/finding.h"

/** Appends a finding that has happened `count` times in `process`. On failure `errno` is set. */
bool report_file_append(const char *path, uint64_t process, const finding *item, uint64_t count);

#endif
