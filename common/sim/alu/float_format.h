/** @file
 *  Floating-point numbers as bits: any format, rounded in integer arithmetic. */
#ifndef PITFALLS_SIM_ALU_FLOAT_FORMAT_H
#define PITFALLS_SIM_ALU_FLOAT_FORMAT_H

#include "sim/alu/integer_type.h"
#include "sim/alu/mode.h"

#define F32_SIGN 0x80000000U          /**< The sign bit. */
#define F32_INFINITY 0x7f800000U      /**< Also the mask of the exponent. */
#define F32_NAN 0x7fffffffU           /**< The one NaN that a GPU's `f32` arithmetic gives. */
#define F64_SIGN 0x8000000000000000U  /**< The sign bit. */
#define F64_QUIET 0x0008000000000000U /**< The bit that makes a NaN quiet. */
#define F64_NAN 0xfff8000000000000U   /**< What an invalid `f64` operation gives. */

/** A binary floating-point format. */
typedef struct float_format {
    unsigned exponent_bits;
    unsigned fraction_bits; /**< The stored fraction's width. */
    u64 largest;            /**< The bits of the largest finite number. */
} float_format;

/** By ptx_type; a packed type has its element's format. */
extern const float_format float_formats[PTX_OPAQUE + 1];

/** The sign bit of a format. */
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

/** Reads a value's bits as another type of the same size. */
#define REINTERPRET(to, from, value) \
    (((union {                       \
         from in;                    \
         to out;                     \
     }){.in = (value)})              \
         .out)

/** A number's bits. */
static inline u32 f32_bits(f32 value)
{
    return REINTERPRET(u32, f32, value);
}

/** The number with these bits. */
static inline f32 f32_from_bits(u32 bits)
{
    return REINTERPRET(f32, u32, bits);
}

/** A number's bits. */
static inline u64 f64_bits(f64 value)
{
    return REINTERPRET(u64, f64, value);
}

/** The number with these bits. */
static inline f64 f64_from_bits(u64 bits)
{
    return REINTERPRET(f64, u64, bits);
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
static inline u64 f64_result(f64 value, f64 first, f64 second, __attribute__((unused)) f64 last)
{
    u64 bits = f64_bits(value);
#ifndef __x86_64__ /* Which makes the same choice unless two operands are NaNs. */
    bits = last != last ? f64_quieted(last) : value != value ? F64_NAN : bits;
#endif
    bits = second != second ? f64_bits(second) | F64_QUIET : bits;
    return first != first ? f64_bits(first) | F64_QUIET : bits;
}

#endif
