/** @file
 *  PTX's numbers as bits: the ranges of the integer types, and floating-point numbers of any
 *  format, rounded in integer arithmetic. */
#pragma once

#include "sim/alu/function.h"
#include "sim/alu/mode.h"

/** Holds any value of any integer type, and any product of two signed ones. */
__extension__ typedef __int128 s128;
/** Holds any product of two unsigned values. */
__extension__ typedef unsigned __int128 u128;

/** An integer type, or the element of a packed one. */
typedef struct integer_type {
    unsigned width; /**< In bits; 0 if the type is no integer. */
    u64 mask;       /**< The bits that count. */
    u64 sign;       /**< The sign bit, or 0 if unsigned. */
} integer_type;

/** By ptx_type. */
extern const integer_type integer_types[PTX_OPAQUE + 1];

/** Extends the low bits with their sign, or with zeros, as the type says. */
static inline u64 extend(u64 bits, ptx_type type)
{
    return ((bits & integer_types[type].mask) ^ integer_types[type].sign) -
           integer_types[type].sign;
}

/** extend() within a 32-bit lane. */
static inline u32 extend_32(u32 bits, ptx_type type)
{
    u32 sign = (u32)integer_types[type].sign;
    return ((bits & (u32)integer_types[type].mask) ^ sign) - sign;
}

/** The number that the low bits stand for. */
static inline s128 integer_value(u64 bits, ptx_type type)
{
    return integer_types[type].sign ? (s128)(s64)extend(bits, type) : (s128)extend(bits, type);
}

/** The number in `width` bits from `offset` on; `width` is from 1 to 32. */
static inline s64 integer_field(u64 bits, unsigned offset, unsigned width, bool is_signed)
{
    u64 top = bits >> offset << (64 - width);
    return is_signed ? (s64)top >> (64 - width) : (s64)(top >> (64 - width));
}

/** The nearest number that fits in `width` bits, extended to 64. */
u64 saturate_to_width(s128 value, unsigned width, bool is_signed);

/** The nearest number of a type, extended to 64 bits. */
static inline u64 saturate(s128 value, ptx_type type)
{
    return saturate_to_width(value, integer_types[type].width, integer_types[type].sign != 0);
}

#define F16_SIGN 0x8000
#define F16_INFINITY 0x7c00 /**< Every larger magnitude is a NaN. */
#define F16_NAN 0x7fff      /**< The one NaN that a GPU gives. */
#define F16_SHORTER_BY 13   /**< The fraction bits that an `f32` has more. */
#define F32_SIGN 0x80000000U
#define F32_INFINITY 0x7f800000U /**< Also the mask of the exponent. */
#define F32_NAN 0x7fffffffU      /**< The one NaN that a GPU's `f32` arithmetic gives. */
#define F64_SIGN 0x8000000000000000U
#define F64_QUIET 0x0008000000000000U /**< The bit that makes a NaN quiet. */
#define F64_NAN 0xfff8000000000000U   /**< What an invalid `f64` operation gives. */

typedef struct float_format {
    unsigned exponent_bits;
    unsigned fraction_bits; /**< The stored fraction's width. */
    u64 largest;            /**< The bits of the largest finite number. */
} float_format;

/** By ptx_type; a packed type has its element's format. */
extern const float_format float_formats[PTX_OPAQUE + 1];

static inline u64 float_sign(const float_format *format)
{
    return 1ULL << (format->exponent_bits + format->fraction_bits);
}

/** The number in the low bits, exactly. With MODE_FTZ a subnormal one is read as zero. */
f64 float_decode(u64 bits, const float_format *format, u32 mode);

/** Rounds a number as the mode says, and applies its MODE_FTZ, MODE_SAT, MODE_RELU and
 *  MODE_SATFINITE. A NaN becomes all ones but the sign. */
u64 float_encode(f64 value, const float_format *format, u32 mode);

/** Rounds an integer of up to 64 bits in the mode's direction. */
u64 float_from_integer(s128 value, const float_format *format, u32 mode);

/** `min` or `max` of two numbers given as bits, by the mode's type, MODE_FTZ, MODE_NAN and
 *  MODE_XORSIGN. For formats of up to 32 bits. */
u64 float_extreme(u64 a, u64 b, bool maximum, u32 mode);

/** Whether a type holds two 16-bit floating-point numbers. */
static inline bool is_half_pair(ptx_type type)
{
    return type == PTX_F16X2 || type == PTX_BF16X2;
}

/** Defines a function that reads a value's bits as another type of the same size. */
#define BIT_CAST(name, to, from)                      \
    static inline to name(from value)                 \
    {                                                 \
        to same;                                      \
        __builtin_memcpy(&same, &value, sizeof same); \
        return same;                                  \
    }

BIT_CAST(f32_bits, u32, f32)
BIT_CAST(f32_from_bits, f32, u32)
BIT_CAST(f64_bits, u64, f64)
BIT_CAST(f64_from_bits, f64, u64)

/** The `f16` in the low 16 bits. Unlike float_decode(), it vectorises. */
static inline f32 f32_from_f16(u32 half)
{
    s32 magnitude = (s32)(half & F16_NAN);
    u32 bits = f32_bits(f32_from_bits((u32)magnitude << F16_SHORTER_BY) * 0x1p112F);
    bits |= ONES_IF(u32, magnitude >= F16_INFINITY) & F32_INFINITY;
    return f32_from_bits(bits | (half & F16_SIGN) << 16);
}

/** The nearest `f16`. Unlike float_encode(), it vectorises. */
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

/** With MODE_FTZ, makes a subnormal number a zero of the same sign. */
static inline f32 f32_flush(f32 value, u32 mode)
{
    u32 bits = f32_bits(value);
    u32 dropped = ONES_IF(u32, (mode & MODE_FTZ) != 0) & ~F32_SIGN;
    return f32_from_bits(bits & ~(ONES_IF(u32, (bits & F32_INFINITY) == 0) & dropped));
}

/** With MODE_FTZ, flushes a result that reached the least normal number only because the precision
 *  below it is coarser. `doubled` is twice the exact result, rounded, which tells. */
static inline f32 f32_flush_if_tiny(f32 value, f32 doubled, u32 mode)
{
    u32 tiny = ONES_IF(u32, (f32_bits(value) & ~F32_SIGN) == f32_bits(0x1p-126F)) &
               ONES_IF(u32, (f32_bits(doubled) & ~F32_SIGN) < f32_bits(0x1p-125F)) &
               ONES_IF(u32, (mode & MODE_FTZ) != 0);
    return f32_from_bits(f32_bits(value) & ~(tiny & ~F32_SIGN));
}

/** The bits of a result, with the GPU's NaN in place of the host's. */
static inline u32 f32_result(f32 value)
{
    return value != value ? F32_NAN : f32_bits(value);
}

/** f32_result() after the mode's MODE_FTZ and MODE_SAT. */
static inline u32 f32_finish(f32 value, u32 mode)
{
    f32 flushed = f32_flush(value, mode);
    u32 clamped = f32_bits(flushed > 1 ? 1 : flushed) & ONES_IF(u32, flushed > 0);
    u32 saturates = ONES_IF(u32, (mode & MODE_SAT) != 0);
    return (clamped & saturates) | (f32_result(flushed) & ~saturates);
}

/** What `x + y` loses by rounding to nearest, exactly. */
static inline f64 f64_sum_error(f64 x, f64 y)
{
    f64 sum = x + y;
    f64 share_of_y = sum - x;
    return (x - (sum - share_of_y)) + (y - share_of_y);
}

/** A number's bits, or a NaN's made quiet. */
static inline u64 f64_quieted(f64 value)
{
    return value != value ? f64_bits(value) | F64_QUIET : f64_bits(value);
}

/** The bits of what the host computed from up to three operands, with the GPU's choice of NaN: the
 *  first operand that is one, made quiet, or else F64_NAN. Pass 0 for an absent operand. */
static inline u64 f64_result(f64 value, f64 first, f64 second, UNUSED f64 last)
{
    u64 bits = f64_bits(value);
#ifndef __x86_64__ /* Which makes the same choice unless two operands are NaNs. */
    bits = last != last ? f64_quieted(last) : value != value ? F64_NAN : bits;
#endif
    bits = second != second ? f64_bits(second) | F64_QUIET : bits;
    return first != first ? f64_bits(first) | F64_QUIET : bits;
}
