/** @file
 *  Turns a function's instructions into operations. Until slots_assign() has run, a slot is an
 *  index into the routine's `slots` whatever its width, and a target is an instruction's index. */
#ifndef PITFALLS_SIM_CODE_DECODE_DECODER_H
#define PITFALLS_SIM_CODE_DECODE_DECODER_H

#include "sim/code/linkage.h"

/** Where one of the function's own variables lives. */
typedef struct home {
    bool in_memory;  /**< It is an array, or is used other than whole. */
    bool is_placed;  /**< `place` and `object` hold. */
    place place;     /**< Its slot or offset. */
    uint32_t object; /**< Its local object, which its parts follow. */
} home;

/** A result that must be converted into its register once its instruction has run. */
typedef struct pending_result {
    slot value;    /**< As the operation wrote it. */
    slot target;   /**< The register. */
    ptx_type type; /**< Of the value. */
} pending_result;

/** The state of decoding one function. */
typedef struct decoder {
    program *code;                          /**< For symbols. */
    const symbol *function;                 /**< What is being decoded. */
    routine *made;                          /**< The result. */
    const ptx_instruction *instruction;     /**< The current one. */
    char *refusal;                          /**< Why it cannot be run, if it cannot. */
    home *homes;                            /**< For each of the function's variables. */
    const ptx_variable *depot;              /**< What `%SP` points to, or NULL. */
    uint32_t outgoing_start;                /**< Where calls' aggregate arguments go. */
    uint32_t outgoing_next;                 /**< The next free byte there. */
    slot carry;                             /**< The carry flag. */
    pending_result pending[OP_MAX_OUTPUTS]; /**< Results to convert. */
    size_t pending_count;                   /**< Entries in `pending`. */
    void *presets_seen;                     /**< A search tree of the presets. */
} decoder;

/** @name operands.c
 *  @{ */
/** Refuses the current instruction, with a printf-style name for what is unsupported. */
void refuse(decoder *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
/** Refuses it by its spelling. */
void refuse_instruction(decoder *self);
/** Refuses it unless it has this many operands. */
bool expect_operands(decoder *self, size_t least, size_t most);
/** Refuses it unless each modifier is one of the space-separated `known`, or starts with one that
 *  ends in a colon. */
bool expect_modifiers(decoder *self, const char *known);
/** Adds an operation. */
void emit(decoder *self, op made);
/** A new slot. */
slot new_slot(decoder *self, bool is_wide);
/** The slot of a preset value. */
slot preset_slot(decoder *self, preset value, bool is_wide);
/** The slot of a literal. */
slot literal(decoder *self, uint64_t value, bool is_wide);
/** Adds `out = a OPCODE b`, with `b` ignored if the instruction takes one source. */
void emit_alu(decoder *self, const char *opcode, const char *modifier, ptx_type type, slot out,
              slot a, slot b);
/** Adds a move that takes `from` as a `type` and extends or narrows it to fit `to`. */
void emit_move(decoder *self, slot to, slot from, ptx_type type);
/** A slot that holds the operand, as wide as `type` is. */
slot read_operand(decoder *self, const ptx_operand *operand, ptx_type type);
/** The slot to write a `type` to, for it to reach the operand after commit_results(). With
 *  `indirectly`, the register keeps its value until then, and a narrow signed value is extended. */
slot result_operand(decoder *self, const ptx_operand *operand, ptx_type type, bool indirectly);
/** Moves the pending results into their registers. */
void commit_results(decoder *self);
/** @} */

/** @name variables.c
 *  @{ */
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
/** Decodes `add x, %SP, n` as the address of the source variable there, if it is one. */
bool decode_variable_address(decoder *self);
/** @} */

/** Decodes a load, store, atomic, fence or address conversion; false if it is none of them. */
bool decode_access(decoder *self);
/** Decodes a barrier or a warp-wide instruction; false if it is neither. */
bool decode_collective(decoder *self);

/** @name Passes over the operations, in the order in which they run
 *  @{ */
/** Removes needless jumps, labels and copies, of which `-G` code is full. */
void simplify(routine *made);
/** Finds what becomes of values, and gives accesses their traits. */
void trace_uses(routine *made, program *code);
/** Ranks the operations so that lanes which have parted meet again as soon as they can. */
void rank_operations(routine *made);
/** Lays the slots out in a frame, sharing those whose values are short-lived. */
void slots_assign(routine *made);
/** @} */

/** @name usage.c
 *  @{ */
/** How a slot is used. */
typedef struct usage {
    uint32_t reads;      /**< Operands that read it. */
    uint32_t writes;     /**< Operands that write it. */
    uint32_t first;      /**< The first operation that touches it. */
    uint32_t last;       /**< The last. */
    uint32_t last_write; /**< The last that writes it. */
    /** It is written before it is read, all within a run of operations that lanes enter together
     *  and that no other lanes can interrupt. */
    bool is_scratch;
} usage;

/** The usage of each slot, for the caller to free. */
usage *usage_find(const routine *made);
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
/** @} */

#endif
