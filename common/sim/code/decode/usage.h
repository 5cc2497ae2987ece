/** @file
 *  Where each slot is read and written. */
#ifndef PITFALLS_SIM_CODE_DECODE_USAGE_H
#define PITFALLS_SIM_CODE_DECODE_USAGE_H

#include "sim/code/code.h"

/** How a slot is used. */
typedef struct usage {
    uint32_t reads, writes;           /**< How many operands. */
    uint32_t first, last, last_write; /**< Which operations. */
    /** It is written before it is read, all within a run of operations that lanes enter together
     *  and that no other lanes can interrupt. */
    bool is_scratch;
} usage;

/** The usage of each slot, for the caller to free. */
usage *usage_find(const decoded_function *made);
/** Whether other lanes of the warp may run between this operation and the next. */
bool ends_run(const op *at);
/** How many slots op_input() can give. */
size_t op_input_count(const op *at);
/** One of the slots that an operation reads; 0 if absent. */
slot *op_input(op *at, size_t index);
/** How many slots op_output() can give. */
size_t op_output_count(const op *at);
/** One of the slots that an operation writes; 0 if absent. */
slot *op_output(op *at, size_t index);

#endif
