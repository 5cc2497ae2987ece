/** @file
 *  The state of decoding one function, and the making of its operations and slots. */
#pragma once

#include "sim/code/linkage.h"

/** Where one of the function's own variables lives. */
typedef struct home {
    bool in_memory; /**< It is an array, or is used other than whole. */
    bool is_placed; /**< `place` and `object` hold. */
    place place;
    uint32_t object; /**< Its local object, which its parts follow. */
} home;

/** A result that must be converted into its register once its instruction has run. */
typedef struct pending_result {
    slot value, target;
    ptx_type type;
} pending_result;

typedef struct decoder {
    program *program;
    const ptx_module *module;
    decoded_function *made;
    const ptx_instruction *instruction;     /**< The current one. */
    const char *refusal;                    /**< Why it cannot be run, if it cannot. */
    home *homes;                            /**< For each of the function's variables. */
    const ptx_variable *depot;              /**< What `%SP` points to, or NULL. */
    uint32_t outgoing_start, outgoing_next; /**< Where calls' aggregate arguments go. */
    slot carry;
    pending_result pending[OP_MAX_OUTPUTS];
    size_t pending_count;
    hash_table preset_slots;
} decoder;

/** Refuses the current instruction, with a printf-style name for what is unsupported. */
void refuse(decoder *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
/** Refuses it by its spelling. */
void refuse_instruction(decoder *self);
/** Refuses it unless it has this many operands. */
bool expect_operands(decoder *self, size_t least, size_t most);
/** Refuses it unless each modifier is one of the space-separated `known`, or starts with one that
 *  ends in a colon. */
bool expect_modifiers(decoder *self, const char *known);
void emit(decoder *self, op made);
slot new_slot(decoder *self, bool is_wide);
slot preset_slot(decoder *self, preset value, bool is_wide);
slot literal(decoder *self, uint64_t value, bool is_wide);
/** Adds `out = a OPCODE b`, with `b` ignored if the instruction takes one source. */
void emit_alu(decoder *self, const char *opcode, const char *modifier, ptx_type type, slot out,
              slot a, slot b);
/** Adds a move that takes `from` as a `type` and extends or narrows it to fit `to`. */
void emit_move(decoder *self, slot to, slot from, ptx_type type);
