/** @file
 *  Runs the programs in tests/runtime/programs, which are built beside the test program. */
#pragma once

#include "os/process.h"
#include "protocol/finding.h"

/** What a run left. */
typedef struct outcome {
    process_result process; /**< Its output. */
    int status;             /**< Its exit status, or 128 plus the signal that ended it. */
    finding_list findings;  /**< Its report. */
} outcome;

/** Runs a program to its end. `argument` and `variable` ("NAME=value") may be NULL. */
outcome run_program(const char *program, const char *argument, const char *variable);
/** Frees an outcome. */
void outcome_clear(outcome *self);
