/** @file
 *  Reads the log of NVIDIA's compute-sanitizer, for runs on a real GPU. */
#ifndef PITFALLS_JUDGE_SANITIZER_LOG_H
#define PITFALLS_JUDGE_SANITIZER_LOG_H

#include "protocol/finding.h"

/** Adds a finding for each distinct report in a log of its memcheck tool. */
void sanitizer_log_read(finding_list *findings, const char *log);

#endif
