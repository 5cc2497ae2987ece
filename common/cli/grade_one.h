/** @file
 *  What `grade` shares with `grade-one`, the job that it runs for each file. */
#ifndef PITFALLS_CLI_GRADE_ONE_H
#define PITFALLS_CLI_GRADE_ONE_H

#include "cli/command.h"
#include "grade/watchdog.h"

/** `--max-seconds`, `--max-memory` and `--max-processes`, for one file. */
extern const option_spec job_limit_options[];
/** Reads those options, or takes their defaults. */
bool grade_limits(const invocation *call, job_limits *limits, failure *why);

#endif
