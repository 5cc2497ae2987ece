/** @file
 *  An instruction's types and modifiers, packed into the `mode` that its function is given. */
#pragma once

#include "sim/ptx/module.h"

enum {
    MODE_CHOICE = 0xf,          /**< A rounding, a set of relations or a permutation. */
    MODE_AND = 1 << 4,          /**< How a comparison is combined with a predicate. */
    MODE_OR = 1 << 5,           /**< Likewise. */
    MODE_XOR = 1 << 6,          /**< Likewise. */
    MODE_FTZ = 1 << 7,          /**< `.ftz`. */
    MODE_SAT = 1 << 8,          /**< `.sat`. */
    MODE_RELU = 1 << 9,         /**< `.relu`. */
    MODE_NAN = 1 << 10,         /**< `.NaN`. */
    MODE_XORSIGN = 1 << 11,     /**< `.xorsign.abs`. */
    MODE_SATFINITE = 1 << 12,   /**< `.satfinite`. */
    MODE_INTEGRAL = 1 << 13,    /**< The rounding is to a whole number, as in `.rni`. */
    MODE_HIGH = 1 << 14,        /**< `.hi`. */
    MODE_WRAP = 1 << 15,        /**< `.wrap`, as opposed to `.clamp`. */
    MODE_SHIFTAMT = 1 << 16,    /**< `.shiftamt`. */
    MODE_CARRY_IN = 1 << 17,    /**< The last source is the carry flag. */
    MODE_PART_SHIFT = 18,       /**< Where mode_part() is. */
    MODE_TYPE_SHIFT = 20,       /**< Where mode_type() is. */
    MODE_SOURCE_TYPE_SHIFT = 25 /**< Where mode_source_type() is. */
};

/** The choice of an instruction that rounds. */
typedef enum rounding { TO_NEAREST, TO_ZERO, DOWNWARD, UPWARD } rounding;

/** How two values compare. A comparison's choice is the set of relations that satisfy it. */
typedef enum relation { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 } relation;

/** The choice of `prmt`. */
enum { PERMUTE_F4E = 1, PERMUTE_B4E, PERMUTE_RC8, PERMUTE_ECL, PERMUTE_ECR, PERMUTE_RC16 };

/** The rounding; to nearest if none was written. */
static inline rounding mode_rounding(uint32_t mode)
{
    return (rounding)(mode & MODE_CHOICE);
}

/** Which of the instruction's results is wanted, from 0. */
static inline unsigned mode_part(uint32_t mode)
{
    return mode >> MODE_PART_SHIFT & 3;
}

static inline ptx_type mode_type(uint32_t mode)
{
    return (ptx_type)(mode >> MODE_TYPE_SHIFT & 31);
}

/** The instruction's second type, or its only one. */
static inline ptx_type mode_source_type(uint32_t mode)
{
    return (ptx_type)(mode >> MODE_SOURCE_TYPE_SHIFT & 31);
}
