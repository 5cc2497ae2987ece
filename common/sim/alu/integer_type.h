/** @file
 *  The integer types of PTX as ranges of values. */
#ifndef PITFALLS_SIM_ALU_INTEGER_TYPE_H
#define PITFALLS_SIM_ALU_INTEGER_TYPE_H

#include "sim/alu/function.h"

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

#endif
