#include "sim/alu/number.h"

#include <math.h>

enum { F64_FRACTION_BITS = 52, F64_BIAS = 1023 };

#define UNSIGNED(width) width, UINT##width##_MAX, 0
#define SIGNED(width) width, UINT##width##_MAX, 1ULL << ((width)-1)

const integer_type integer_types[PTX_OPAQUE + 1] = {
    [PTX_B8] = {UNSIGNED(8)},     [PTX_U8] = {UNSIGNED(8)},   [PTX_S8] = {SIGNED(8)},
    [PTX_B16] = {UNSIGNED(16)},   [PTX_U16] = {UNSIGNED(16)}, [PTX_S16] = {SIGNED(16)},
    [PTX_B32] = {UNSIGNED(32)},   [PTX_U32] = {UNSIGNED(32)}, [PTX_S32] = {SIGNED(32)},
    [PTX_B64] = {UNSIGNED(64)},   [PTX_U64] = {UNSIGNED(64)}, [PTX_S64] = {SIGNED(64)},
    [PTX_U16X2] = {UNSIGNED(16)}, [PTX_S16X2] = {SIGNED(16)},
};

u64 saturate_to_width(s128 value, unsigned width, bool is_signed)
{
    s128 lowest = is_signed ? -((s128)1 << (width - 1)) : 0;
    s128 highest = lowest + ((s128)1 << width) - 1;
    return (u64)(value < lowest ? lowest : value > highest ? highest : value);
}

const float_format float_formats[PTX_OPAQUE + 1] = {
    [PTX_F16] = {5, 10, 0x7bff},
    [PTX_F16X2] = {5, 10, 0x7bff},
    [PTX_BF16] = {8, 7, 0x7f7f},
    [PTX_BF16X2] = {8, 7, 0x7f7f},
    [PTX_TF32] = {8, 10, 0x3fbff},
    [PTX_F32] = {8, 23, 0x7f7fffff},
    [PTX_F64] = {11, 52, 0x7fefffffffffffff},
};

static int bias_of(const float_format *format)
{
    return (1 << (format->exponent_bits - 1)) - 1;
}

static u64 smallest_normal(const float_format *format)
{
    return 1ULL << format->fraction_bits;
}

static f64 decode_magnitude(u64 bits, const float_format *format, u32 mode)
{
    u64 fraction = bits & (smallest_normal(format) - 1);
    if (bits > format->largest)
        return fraction ? NAN : INFINITY;

    int biased = (int)(bits >> format->fraction_bits);
    if (biased == 0 && mode & MODE_FTZ)
        return 0;
    int exponent = (biased ? biased : 1) - bias_of(format) - (int)format->fraction_bits;
    f64 unit = f64_from_bits((u64)(exponent + F64_BIAS) << F64_FRACTION_BITS);
    return (f64)(s64)(biased ? fraction | smallest_normal(format) : fraction) * unit;
}

f64 float_decode(u64 bits, const float_format *format, u32 mode)
{
    if (format->fraction_bits == F64_FRACTION_BITS)
        return f64_from_bits(bits);
    f64 magnitude = decode_magnitude(bits & (float_sign(format) - 1), format, mode);
    return bits & float_sign(format) ? -magnitude : magnitude;
}

static bool truncates(rounding direction, bool negative)
{
    return direction == TO_ZERO || direction == (negative ? UPWARD : DOWNWARD);
}

/* Drops the low `count` bits, which is at least 1, and rounds what is left. */
static u64 shift_and_round(u64 significand, int count, rounding direction, bool negative)
{
    const u64 half = 1ULL << 63;
    u64 kept = count < 64 ? significand >> count : 0;
    u64 rest = count <= 64 ? significand << (64 - count) : 1;

    if (direction == TO_NEAREST)
        return kept + (rest > half || (rest == half && kept & 1));
    return kept + (rest && !truncates(direction, negative));
}

/* The magnitude bits of significand * 2^exponent. */
static u64 round_magnitude(u64 significand, int exponent, bool negative, const float_format *format,
                           u32 mode)
{
    if (significand == 0)
        return 0;
    int zeros = __builtin_clzll(significand);
    int biased = exponent + 63 - zeros + bias_of(format);
    int dropped = 63 - (int)format->fraction_bits;
    rounding direction = mode_rounding(mode);
    significand <<= zeros;

    if (biased < 1 && mode & MODE_FTZ) {
        u64 rounded = shift_and_round(significand, dropped, direction, negative);
        return biased == 0 && rounded == 2 * smallest_normal(format) ? smallest_normal(format) : 0;
    }
    if (biased < 1)
        return shift_and_round(significand, dropped + 1 - biased, direction, negative);

    /* The leading bit adds the missing 1 to the exponent, and a carry from rounding one more. */
    u64 bits = ((u64)(biased - 1) << format->fraction_bits) +
               shift_and_round(significand, dropped, direction, negative);
    return bits <= format->largest ? bits : format->largest + !truncates(direction, negative);
}

u64 float_encode(f64 value, const float_format *format, u32 mode)
{
    if (mode & MODE_SAT)
        value = value > 1 ? 1 : value > 0 ? value : 0;
    if (isnan(value))
        return float_sign(format) - 1;
    bool negative = signbit(value);
    if (negative && mode & MODE_RELU)
        return 0;

    const u64 leading = 1ULL << F64_FRACTION_BITS;
    u64 fraction = f64_bits(value) & (leading - 1);
    int biased = (int)((f64_bits(value) & ~F64_SIGN) >> F64_FRACTION_BITS);
    u64 bits = isinf(value)
                   ? format->largest + 1
                   : round_magnitude(biased ? leading | fraction : fraction << 1,
                                     biased - F64_BIAS - F64_FRACTION_BITS, negative, format, mode);
    if (bits > format->largest && mode & MODE_SATFINITE)
        bits = format->largest;
    return negative ? bits | float_sign(format) : bits;
}

u64 float_from_integer(s128 value, const float_format *format, u32 mode)
{
    u64 bits = round_magnitude((u64)(value < 0 ? -value : value), 0, value < 0, format, mode);
    return value < 0 ? bits | float_sign(format) : bits;
}

u64 float_extreme(u64 a, u64 b, bool maximum, u32 mode)
{
    const float_format *format = &float_formats[mode_type(mode)];
    u64 sign = mode & MODE_XORSIGN ? float_sign(format) : 0;
    f64 x = float_decode(a & ~sign, format, mode);
    f64 y = float_decode(b & ~sign, format, mode);

    if (mode & MODE_NAN ? isnan(x) || isnan(y) : isnan(x) && isnan(y))
        return float_encode(NAN, format, 0);
    bool x_is_less = x < y || (x == y && signbit(x));
    bool takes_x = isnan(y) || (!isnan(x) && x_is_less != maximum);
    return float_encode(takes_x ? x : y, format, 0) | ((a ^ b) & sign);
}
