/** @file
 *  Reads the log of NVIDIA's compute-sanitizer, for runs on a real GPU. */
#pragma once

#include "protocol/finding.h"

/** Adds a finding for each distinct report in a log of its memcheck tool. */
void sanitizer_log_read(finding_list *findings, const char *log);
