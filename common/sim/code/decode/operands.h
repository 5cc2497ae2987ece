/** @file
 *  Where a function's parameters and variables live, and its instructions' operands as slots. */
#pragma once

#include "sim/code/decode/decoder.h"

/** Decides where the function's parameters and local variables live. */
void variables_lay_out(decoder *self);
const home *variable_home(decoder *self, uint32_t index);
bool is_kernel_parameter(const decoder *self, uint32_t index);
/** For `add x, %SP, n`, a slot with the address of the source variable there; otherwise 0. */
slot address_in_depot(decoder *self);
/** A slot that holds the operand, as wide as `type` is. */
slot read_operand(decoder *self, const ptx_operand *operand, ptx_type type);
/** The slot to write a `type` to, for it to reach the operand after commit_results(). With
 *  `indirectly`, the register keeps its value until then, and a narrow signed value is extended. */
slot result_operand(decoder *self, const ptx_operand *operand, ptx_type type, bool indirectly);
void commit_results(decoder *self);
