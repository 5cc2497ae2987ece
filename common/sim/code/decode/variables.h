/** @file
 *  Where a function's parameters and variables live, and their addresses. */
#ifndef PITFALLS_SIM_CODE_DECODE_VARIABLES_H
#define PITFALLS_SIM_CODE_DECODE_VARIABLES_H

#include "sim/code/decode/decoder.h"

/** Decides where the function's parameters and local variables live. */
void variables_lay_out(decoder *self);
/** Where a variable of the function lives. */
const home *variable_home(decoder *self, uint32_t index);
/** Whether a variable of the function is a kernel's parameter. */
bool is_kernel_parameter(const decoder *self, uint32_t index);
/** A slot with the address of a variable or symbol, without the operand's offset. */
slot address_of(decoder *self, const ptx_operand *operand, bool is_wide);
/** A slot with the address of a shared array, given its number. */
slot shared_slot(decoder *self, uint32_t number, bool is_wide);
/** For `add x, %SP, n`, a slot with the address of the source variable there; otherwise 0. */
slot address_in_depot(decoder *self);

#endif
