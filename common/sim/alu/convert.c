/* cvt: vector functions for the common pairs of types, one general function for any two scalar
 * types, and the packing of elements of 8 bits or fewer. */
#include "sim/alu/form.h"
#include "sim/alu/number.h"

#include <math.h>

#define SMALL_INT INT32 "|" INT16 "|u8|s8"

FAST(copy_32, u32, u32, A);
FAST(copy_64, u64, u64, A);
FAST(low_word, u32, u64, A);
FAST(zero_extend, u64, u32, A);
FAST(sign_extend, s64, s32, A);
FAST(small_from_small, u32, u32, extend_32(extend_32(A, mode_source_type(mode)), mode_type(mode)));
FAST(small_from_64, u32, u64, extend_32((u32)A, mode_type(mode)));
FAST(extend_small, s64, u32, (s32)extend_32(A, mode_source_type(mode)));

static const alu_form integer_forms[] = {
    {"cvt", INT64 " u32", "0=1", &zero_extend},
    {"cvt", INT64 " s32", "0=1", &sign_extend},
    {"cvt", INT32 " " INT64, "0=1", &low_word},
    {"cvt", INT32 " " INT32, "0=1", &copy_32},
    {"cvt", INT64 " " INT64, "0=1", &copy_64},
    {"cvt", SMALL_INT " " SMALL_INT, "0=1", &small_from_small},
    {"cvt", SMALL_INT " " INT64, "0=1", &small_from_64},
    {"cvt", INT64 " " SMALL_INT, "0=1", &extend_small},
};
ALU_TABLE(alu_integer_conversions, integer_forms, ALU_MOVES);

static f64 (*const round_to_integral[])(f64) = {
    [TO_NEAREST] = rint, [TO_ZERO] = trunc, [DOWNWARD] = floor, [UPWARD] = ceil};

static u64 integer_from_float(f64 value, ptx_type to, ptx_type from)
{
    unsigned width = integer_types[to].width;
    if (isnan(value))
        return from == PTX_F64 || width == 64 ? extend(1ULL << (width - 1), to) : 0;
    return saturate((s128)fmax(fmin(value, 0x1p64), -0x1p64), to);
}

/* Conversions to and from f64 keep a NaN's sign and as much of its payload as fits. */
static u64 carry_nan(u64 bits, const float_format *to, const float_format *from)
{
    u64 payload = bits << (64 - from->fraction_bits) | 1ULL << 63;
    return (bits & float_sign(from) ? float_sign(to) : 0) | (to->largest + 1) |
           payload >> (64 - to->fraction_bits);
}

/* In a cvt, .ftz concerns only an f32, and a GPU ignores it on the way to f16. Flushing a source
 * is arithmetic, so it also drops a NaN's payload. */
static u64 from_float(u64 bits, ptx_type to, ptx_type from, u32 mode)
{
    if (from == PTX_F32 && to != PTX_F16 && mode & MODE_FTZ)
        bits = f32_result(f32_flush(f32_from_bits((u32)bits), mode));
    f64 value = float_decode(bits, &float_formats[from], 0);
    if (mode & MODE_INTEGRAL)
        value = round_to_integral[mode_rounding(mode)](value);
    if (integer_types[to].width)
        return integer_from_float(value, to, from);
    if (isnan(value) && !(mode & MODE_SAT) && (to == PTX_F64 || from == PTX_F64))
        return carry_nan(bits, &float_formats[to], &float_formats[from]);
    return float_encode(value, &float_formats[to], to == PTX_F32 ? mode : mode & ~(u32)MODE_FTZ);
}

static u64 from_integer(s128 value, ptx_type to, u32 mode)
{
    if (integer_types[to].width)
        return saturate(value, to);
    return float_from_integer(mode & MODE_SAT ? value > 0 : value, &float_formats[to], mode);
}

OUT_OF_LINE static u64 convert(u64 bits, u32 mode)
{
    ptx_type from = mode_source_type(mode);
    return integer_types[from].width
               ? from_integer(integer_value(bits, from), mode_type(mode), mode)
               : from_float(bits, mode_type(mode), from, mode);
}

PLAIN(narrow_from_narrow, u32, u32, convert(A, mode));
PLAIN(narrow_from_wide, u32, u64, convert(A, mode));
PLAIN(wide_from_narrow, u64, u32, convert(A, mode));
PLAIN(wide_from_wide, u64, u64, convert(A, mode));
PLAIN(pair_from_f32, u32, u32, convert(A, mode) << 16 | convert(B, mode));
PLAIN(tf32_from_f32, u32, u32, convert(A, mode) << 13);

/* A GPU does cvt.rna.tf32 in integer arithmetic, which shows in what becomes of a NaN. */
static u32 round_away_to_tf32(u32 bits, u32 mode)
{
    const u32 unit = 1U << 13;
    u32 rounded = (isfinite(f32_from_bits(bits)) ? bits + unit / 2 : bits) & -unit;
    return mode & MODE_SATFINITE && !isfinite(f32_from_bits(rounded)) ? rounded - unit : rounded;
}

PLAIN(tf32_away, u32, u32, round_away_to_tf32(A, mode));

/* AVX2 converts no 64-bit integers. Each half is set in the fraction of a double instead, and
 * the one addition that is inexact does the rounding. */
static inline f64 f64_from_halves(u64 bits, u64 sign, f64 offset)
{
    f64 high = f64_from_bits((bits ^ sign) >> 32 | f64_bits(0x1p84));
    f64 low = f64_from_bits((bits & UINT32_MAX) | f64_bits(0x1p52));
    return (high - (0x1p84 + 0x1p52 + offset)) + low;
}

static inline f64 clamp_f64(f64 value, f64 lowest, f64 highest)
{
    f64 raised = value > lowest ? value : lowest; /* A NaN becomes the lowest. */
    return raised < highest ? raised : highest;
}

static inline u32 s32_from_f32(f32 value)
{
    u32 inside = ONES_IF(u32, fabsf(value) < 0x1p31F);
    return (u32)(s32)f32_from_bits(f32_bits(value) & inside) |
           (ONES_IF(u32, value >= 0x1p31F) & INT32_MAX) |
           (ONES_IF(u32, value <= -0x1p31F) & F32_SIGN);
}

static inline u32 u32_from_f32(f32 value)
{
    u32 inside = ONES_IF(u32, value > 0) & ONES_IF(u32, value < 0x1p32F);
    return (u32)f32_from_bits(f32_bits(value) & inside) | ONES_IF(u32, value >= 0x1p32F);
}

static inline s64 s64_from_f64(f64 value)
{
    return fabs(value) < 0x1p63 ? (s64)value : value > 0 ? INT64_MAX : INT64_MIN;
}

static inline u64 u64_from_f64(f64 value)
{
    if (isnan(value))
        return F64_SIGN;
    return value >= 0x1p64 ? UINT64_MAX : value > 0 ? (u64)value : 0;
}

#define X f32_flush(A, mode)

FAST(f32_from_s32, f32, s32, A);
FAST(f32_from_u32, f32, u32, A);
FAST(f32_from_short, f32, u32, (s32)extend_32(A, mode_source_type(mode)));
PLAIN(f32_from_s64, f32, s64, A);
PLAIN(f32_from_u64, f32, u64, A);
FAST(f64_from_s32, f64, s32, A);
FAST(f64_from_u32, f64, u32, A);
FAST(f64_from_s64, f64, u64, f64_from_halves(A, F64_SIGN, 0x1p63));
FAST(f64_from_u64, f64, u64, f64_from_halves(A, 0, 0));
FAST(f64_from_f32, f64, f32, A);
FAST(f32_from_f64, f32, f64, A);
FAST(f32_from_bf16, u32, u32, A << 16);
FAST(widen_f16, u32, u32, f32_result(f32_from_f16(A)));
FAST(nearest_f16, u32, f32, f16_from_f32(A));
FAST(nearest_f16_pair, u32, f32, f16_from_f32(A) << 16 | f16_from_f32(B));
FAST(f32_saturated, u32, f32, f32_finish(A, mode));

FAST(s32_truncated, u32, f32, s32_from_f32(A));
FAST(s32_nearest, u32, f32, s32_from_f32(rintf(A)));
FAST(s32_floor, u32, f32, s32_from_f32(floorf(X)));
FAST(u32_truncated, u32, f32, u32_from_f32(A));
FAST(s32_truncated_f64, s32, f64, clamp_f64(A, INT32_MIN, INT32_MAX));
FAST(s32_nearest_f64, s32, f64, clamp_f64(rint(A), INT32_MIN, INT32_MAX));
FAST(u32_truncated_f64, u32, f64, A != A ? 0x1p31 : clamp_f64(A, 0, UINT32_MAX));
PLAIN(s64_truncated, s64, f32, s64_from_f64(A));
PLAIN(u64_truncated, u64, f32, u64_from_f64(A));
PLAIN(s64_truncated_f64, s64, f64, s64_from_f64(A));
PLAIN(u64_truncated_f64, u64, f64, u64_from_f64(A));
FAST(nearest_f64, u64, f64, f64_quieted(rint(A)));
FAST(truncated_f64, u64, f64, f64_quieted(trunc(A)));
FAST(floor_f64, u64, f64, f64_quieted(floor(A)));
FAST(ceiling_f64, u64, f64, f64_quieted(ceil(A)));
FAST(nearest_f32, u32, f32, f32_result(rintf(A)));
FAST(truncated_f32, u32, f32, f32_result(truncf(A)));
FAST(floor_f32, u32, f32, f32_result(floorf(X)));
FAST(ceiling_f32, u32, f32, f32_result(ceilf(X)));

/* Puts two saturated elements below what is left of `rest`. */
OUT_OF_LINE static u32 pack(s32 high, s32 low, s32 rest, unsigned width, bool is_signed)
{
    u64 mask = (1ULL << width) - 1;
    return (u32)((u64)rest << 2 * width |
                 (saturate_to_width(high, width, is_signed) & mask) << width |
                 (saturate_to_width(low, width, is_signed) & mask));
}

PLAIN(pack_16, u32, s32, pack(A, B, 0, 16, mode_type(mode) == PTX_S16));
PLAIN(pack_8, u32, s32, pack(A, B, C, 8, mode_type(mode) == PTX_S8));
PLAIN(pack_u4, u32, s32, pack(A, B, C, 4, false));
PLAIN(pack_s4, u32, s32, pack(A, B, C, 4, true));
PLAIN(pack_u2, u32, s32, pack(A, B, C, 2, false));
PLAIN(pack_s2, u32, s32, pack(A, B, C, 2, true));

static const float_format e4m3 = {4, 3, 0x7e};
static const float_format e5m2 = {5, 2, 0x7b};

static u64 recode(u32 bits, const float_format *to, const float_format *from, u32 mode)
{
    return float_encode(float_decode(bits, from, mode), to, mode);
}

OUT_OF_LINE static u64 to_bytes(u32 high, u32 low, const float_format *to, u32 mode)
{
    const float_format *from = &float_formats[mode_type(mode)];
    return recode(high, to, from, mode) << 8 | recode(low, to, from, mode);
}

OUT_OF_LINE static u64 from_bytes(u32 pair, const float_format *from, u32 mode)
{
    const float_format *to = &float_formats[PTX_F16];
    return recode(pair >> 8, to, from, mode) << 16 | recode(pair, to, from, mode);
}

PLAIN(e4m3_from_f32, u32, u32, to_bytes(A, B, &e4m3, mode));
PLAIN(e5m2_from_f32, u32, u32, to_bytes(A, B, &e5m2, mode));
PLAIN(e4m3_from_f16, u32, u32, to_bytes(A >> 16, A, &e4m3, mode));
PLAIN(e5m2_from_f16, u32, u32, to_bytes(A >> 16, A, &e5m2, mode));
PLAIN(f16_from_e4m3, u32, u32, from_bytes(A, &e4m3, mode));
PLAIN(f16_from_e5m2, u32, u32, from_bytes(A, &e5m2, mode));

#define ANY_ROUNDING "cvt " ROUNDING "|rni|rzi|rmi|rpi? ftz? sat?"
#define NARROW SMALL_INT "|f32|f16|bf16"
#define WIDE INT64 "|f64"

static const alu_form forms[] = {
    {"cvt rn", "f32 s32", "0=1", &f32_from_s32},
    {"cvt rn", "f32 u32", "0=1", &f32_from_u32},
    {"cvt rn", "f32 " SMALL_INT, "0=1", &f32_from_short},
    {"cvt rn", "f32 s64", "0=1", &f32_from_s64},
    {"cvt rn", "f32 u64", "0=1", &f32_from_u64},
    {"cvt rn", "f64 s32", "0=1", &f64_from_s32},
    {"cvt rn", "f64 u32", "0=1", &f64_from_u32},
    {"cvt rn", "f64 s64", "0=1", &f64_from_s64},
    {"cvt rn", "f64 u64", "0=1", &f64_from_u64},
    {"cvt", "f64 f32", "0=1", &f64_from_f32},
    {"cvt rn", "f32 f64", "0=1", &f32_from_f64},
    {"cvt " ROUNDING "?", "f32 bf16", "0=1", &f32_from_bf16},
    {"cvt", "f32 f16", "0=1", &widen_f16},
    {"cvt rn", "f16 f32", "0=1", &nearest_f16},
    {"cvt rn", "f16x2 f32", "0=11", &nearest_f16_pair},
    {"cvt", "f32 f32", "0=1", &copy_32},
    {"cvt", "f64 f64", "0=1", &copy_64},
    {"cvt ftz? sat", "f32 f32", "0=1", &f32_saturated},
    {"cvt rzi ftz?", "s32 f32", "0=1", &s32_truncated},
    {"cvt rni ftz?", "s32 f32", "0=1", &s32_nearest},
    {"cvt rmi ftz?", "s32 f32", "0=1", &s32_floor},
    {"cvt rzi ftz?", "u32 f32", "0=1", &u32_truncated},
    {"cvt rzi", "s32 f64", "0=1", &s32_truncated_f64},
    {"cvt rni", "s32 f64", "0=1", &s32_nearest_f64},
    {"cvt rzi", "u32 f64", "0=1", &u32_truncated_f64},
    {"cvt rzi ftz?", "s64 f32", "0=1", &s64_truncated},
    {"cvt rzi ftz?", "u64 f32", "0=1", &u64_truncated},
    {"cvt rzi", "s64 f64", "0=1", &s64_truncated_f64},
    {"cvt rzi", "u64 f64", "0=1", &u64_truncated_f64},
    {"cvt rni", "f64 f64", "0=1", &nearest_f64},
    {"cvt rzi", "f64 f64", "0=1", &truncated_f64},
    {"cvt rmi", "f64 f64", "0=1", &floor_f64},
    {"cvt rpi", "f64 f64", "0=1", &ceiling_f64},
    {"cvt rni ftz?", "f32 f32", "0=1", &nearest_f32},
    {"cvt rzi ftz?", "f32 f32", "0=1", &truncated_f32},
    {"cvt rmi ftz?", "f32 f32", "0=1", &floor_f32},
    {"cvt rpi ftz?", "f32 f32", "0=1", &ceiling_f32},

    {ANY_ROUNDING, NARROW " " NARROW, "0=1", &narrow_from_narrow},
    {ANY_ROUNDING, NARROW " " WIDE, "0=1", &narrow_from_wide},
    {ANY_ROUNDING, WIDE " " NARROW, "0=1", &wide_from_narrow},
    {ANY_ROUNDING, WIDE " " WIDE, "0=1", &wide_from_wide},
    {"cvt rn|rz relu? satfinite?", "f16|bf16 f32", "0=1", &narrow_from_narrow},
    {"cvt rn|rz relu? satfinite?", "f16x2|bf16x2 f32", "0=11", &pair_from_f32},
    {"cvt rn|rz relu?", "tf32 f32", "0=1", &tf32_from_f32},
    {"cvt rna satfinite?", "tf32 f32", "0=1", &tf32_away},

    /* The parser has no types for u4, e4m3x2 and their kin, so they come as modifiers. */
    {"cvt pack sat", INT16 " s32", "u=11", &pack_16},
    {"cvt pack sat", "u8|s8 s32 b32", "u=112", &pack_8},
    {"cvt pack sat u4", "s32 b32", "u=001", &pack_u4},
    {"cvt pack sat s4", "s32 b32", "u=001", &pack_s4},
    {"cvt pack sat u2", "s32 b32", "u=001", &pack_u2},
    {"cvt pack sat s2", "s32 b32", "u=001", &pack_s2},
    /* Only conversion to 8 bits has .satfinite, which is how the two directions differ here. */
    {"cvt rn satfinite relu? e4m3x2", "f32", "s=00", &e4m3_from_f32},
    {"cvt rn satfinite relu? e5m2x2", "f32", "s=00", &e5m2_from_f32},
    {"cvt rn satfinite relu? e4m3x2", "f16x2", "s=0", &e4m3_from_f16},
    {"cvt rn satfinite relu? e5m2x2", "f16x2", "s=0", &e5m2_from_f16},
    {"cvt rn relu? e4m3x2", "f16x2", "0=s", &f16_from_e4m3},
    {"cvt rn relu? e5m2x2", "f16x2", "0=s", &f16_from_e5m2},
};
ALU_TABLE(alu_conversions, forms, ALU_COMPUTES);
