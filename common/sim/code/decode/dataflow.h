/** @file
 *  Where each slot is read and written, and what its value is used for. */
#pragma once

#include "sim/code/linkage.h"

typedef struct usage {
    uint32_t reads, writes;           /**< How many operands. */
    uint32_t first, last, last_write; /**< Which operations. */
    /** It is written before it is read, all within a run of operations that lanes enter together
     *  and that no other lanes can interrupt. */
    bool is_scratch;
} usage;

/** The usage of each slot, for the caller to free. */
usage *usage_find(const decoded_function *made);
/** Gives accesses their traits, by following each value forwards whatever the order of execution.
 *  A callee that is still being decoded is taken to do anything. */
void trace_uses(decoded_function *made, const program *whole);
/** Whether other lanes of the warp may run between this operation and the next. */
bool ends_run(const op *at);
size_t op_input_count(const op *at);
/** One of the slots that an operation reads; 0 if absent. */
slot *op_input(op *at, size_t index);
size_t op_output_count(const op *at);
/** One of the slots that an operation writes; 0 if absent. */
slot *op_output(op *at, size_t index);
