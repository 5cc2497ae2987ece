/** @file
 *  What a checker may use. It outlives the checkers. */
#ifndef PITFALLS_SIM_CHECK_CONTEXT_H
#define PITFALLS_SIM_CHECK_CONTEXT_H

#include "protocol/counts.h"
#include "sim/check/reporter.h"
#include "sim/memory/memory.h"

typedef struct check_context {
    reporter *findings;
    memory *memory;
    probe_counts *counts; /**< The checkers add all but the runtime's own counts. */
} check_context;

#endif
