/** @file
 *  Conversions between `f16` and `f32` that round to nearest and vectorise. */
#ifndef PITFALLS_SIM_ALU_F16_H
#define PITFALLS_SIM_ALU_F16_H

#include "sim/alu/float_format.h"

/** The landmarks of the format. */
enum {
    F16_SIGN = 0x8000,     /**< The sign bit. */
    F16_INFINITY = 0x7c00, /**< Every larger magnitude is a NaN. */
    F16_NAN = 0x7fff,      /**< The one NaN that a GPU gives. */
    F16_SHORTER_BY = 13    /**< The fraction bits that an `f32` has more. */
};

/** The number in the low 16 bits. */
static inline f32 f32_from_f16(u32 half)
{
    s32 magnitude = (s32)(half & F16_NAN);
    u32 bits = f32_bits(f32_from_bits((u32)magnitude << F16_SHORTER_BY) * 0x1p112F);
    bits |= ONES_IF(u32, magnitude >= F16_INFINITY) & F32_INFINITY;
    return f32_from_bits(bits | (half & F16_SIGN) << 16);
}

/** The nearest `f16`. */
static inline u32 f16_from_f32(f32 value)
{
    u32 bits = f32_bits(value) & ~F32_SIGN;
    f32 magnitude = f32_from_bits(bits);
    u32 just_under_half = (1U << (F16_SHORTER_BY - 1)) - 1;
    u32 rounded = bits + just_under_half + (bits >> F16_SHORTER_BY & 1);
    u32 normal = (rounded - f32_bits(0x1p-15F)) >> F16_SHORTER_BY;
    /* Beside 0.5, the last place of an f32 is that of a subnormal f16. */
    u32 subnormal = f32_bits(magnitude + 0.5F) - f32_bits(0.5F);
    u32 half = magnitude < 0x1p-14F ? subnormal : normal < F16_INFINITY ? normal : F16_INFINITY;
    return value != value ? F16_NAN : half | (f32_bits(value) >> 16 & F16_SIGN);
}

#endif
