/** @file
 *  The tables that say which function computes which spelling of an instruction. */
#pragma once

#include "base/text.h"
#include "sim/alu/function.h"
#include "sim/alu/mode.h"

/** A set of spellings, and the function that computes them. */
typedef struct alu_form {
    /** The opcode, then the modifiers in any order: "add rn|rz? sat?". A bar separates
     *  alternatives, and a question mark makes the whole word optional. */
    const char *words;
    /** The types, in order: "u32|s32 f32". */
    const char *types;
    /** The results, `=` and the sources, a letter each. `0`, `1` and `2` are the instruction's
     *  types; `w`, `h` and `q` are twice, half and a quarter as wide as the first; `u` is `u32`,
     *  `s` is `b16` and `p` a predicate; `c` is the carry flag, which takes no operand. Braces
     *  enclose a vector, and angle brackets a pair `p|q`. */
    const char *shape;
    const alu_variants *function; /**< Runs once for each result, told which by mode_part(). */
} alu_form;

/** Forms that have their flow in common. The first that fits an instruction is taken. */
typedef struct alu_table {
    const alu_form *forms; /**< The special before the general. */
    size_t count;
    alu_flow flow; /**< Of every form. */
    /** If set, makes the mode in place of mode.h, and may refuse the instruction. Only such a
     *  table is given operands with selectors, as in `%r1.b0`. */
    bool (*make_mode)(const ptx_instruction *instruction, uint32_t *mode);
} alu_table;

#define ALU_TABLE(name, forms, flow) const alu_table name = {forms, COUNT_OF(forms), flow, NULL}

/** @name Pieces of alu_form::types and alu_form::words
 *  @{ */
#define INT16 "u16|s16"
#define INT32 "u32|s32"
#define INT64 "u64|s64"
#define ANY16 "b16|u16|s16"
#define ANY32 "b32|u32|s32|f32"
#define ANY64 "b64|u64|s64|f64"
#define HALVES "f16|f16x2|bf16|bf16x2"
#define ROUNDING "rn|rz|rm|rp"
/** @} */

extern const alu_table alu_moves;               /**< `mov`. */
extern const alu_table alu_selections;          /**< `selp` and `slct`. */
extern const alu_table alu_integer_arithmetic;  /**< Sums, products and quotients. */
extern const alu_table alu_carry_arithmetic;    /**< Whatever reads or writes the carry flag. */
extern const alu_table alu_literal_shifts;      /**< Tried before the general shifts. */
extern const alu_table alu_bit_masks;           /**< Logic, shifts and fields. */
extern const alu_table alu_bit_counts;          /**< Counts of bits, and searches for them. */
extern const alu_table alu_comparisons;         /**< `setp`, `set` and `testp`. */
extern const alu_table alu_float_arithmetic;    /**< Correctly rounded `f32` and `f64`. */
extern const alu_table alu_approximations;      /**< `.approx` and `.full`. */
extern const alu_table alu_half_arithmetic;     /**< The 16-bit floating-point types. */
extern const alu_table alu_integer_conversions; /**< `cvt` that only extends or truncates. */
extern const alu_table alu_conversions;         /**< Every other `cvt`. */
extern const alu_table alu_video;               /**< `vadd`, `vabsdiff4` and their kin. */

/** The tables in the order in which they are tried, then NULL. */
extern const alu_table *const alu_tables[];

/** Whether an instruction has these alu_form::words and alu_form::types, and nothing more. */
bool alu_is_spelt(const ptx_instruction *instruction, const char *words, const char *types);
