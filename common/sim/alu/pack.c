/* cvt into and out of small packed elements: cvt.pack and the 8-bit floating-point pairs. The
 * parser has no types for u4, e4m3x2 and their kin, so they come as modifiers. */
#include "sim/alu/float_format.h"
#include "sim/alu/form.h"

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

static const alu_form forms[] = {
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
ALU_TABLE(alu_packing_conversions, forms, ALU_COMPUTES);
