/* Instructions that copy: mov, with its packing and unpacking, selp and slct. */
#include "sim/alu/form.h"
#include "sim/alu/number.h"

#include <string.h>

FAST(copy_32, u32, u32, A);
FAST(copy_64, u64, u64, A);
FAST(copy_predicate, u32, u32, ONES_IF(u32, A != 0));

FAST(pack_2x8, u32, u32, (A & 0xff) | B << 8);
FAST(pack_4x8, u32, u32, (A & 0xff) | (B & 0xff) << 8 | (C & 0xff) << 16 | D << 24);
FAST(pack_2x16, u32, u32, (A & 0xffff) | B << 16);
FAST(pack_4x16, u64, u32, ((A & 0xffff) | B << 16) | (u64)((C & 0xffff) | D << 16) << 32);
FAST(pack_2x32, u64, u32, A | (u64)B << 32);

FAST(unpack_8, u32, u32, A >> 8 * mode_part(mode) & 0xff);
FAST(unpack_2x16, u32, u32, A >> 16 * mode_part(mode) & 0xffff);
FAST(unpack_4x16, u32, u64, A >> 16 * mode_part(mode) & 0xffff);
FAST(unpack_2x32, u32, u64, A >> 32 * mode_part(mode));

ALU_FUNCTION(copy_element)
{
    const void *const elements[] = {a, b, c, d};
    size_t lane_size = ptx_type_size(mode_type(mode)) == 8 ? sizeof(u64) : sizeof(u32);
    memmove(out, elements[mode_part(mode)], WARP_SIZE * lane_size);
}

ONCE(copy_vector, copy_element);

static const alu_form moves[] = {
    {"mov", ANY32 "|" ANY16, "0=0", &copy_32},
    {"mov", ANY64, "0=0", &copy_64},
    {"mov", "pred", "0=0", &copy_predicate},
    {"mov", "b16", "0={hh}", &pack_2x8},
    {"mov", "b32", "0={qqqq}", &pack_4x8},
    {"mov", "b32", "0={hh}", &pack_2x16},
    {"mov", "b64", "0={qqqq}", &pack_4x16},
    {"mov", "b64", "0={hh}", &pack_2x32},
    {"mov", "b16", "{hh}=0", &unpack_8},
    {"mov", "b32", "{qqqq}=0", &unpack_8},
    {"mov", "b32", "{hh}=0", &unpack_2x16},
    {"mov", "b64", "{qqqq}=0", &unpack_4x16},
    {"mov", "b64", "{hh}=0", &unpack_2x32},
    {"mov v2", ANY16 "|" ANY32 "|" ANY64, "{00}={00}", &copy_vector},
    {"mov v4", ANY16 "|" ANY32, "{0000}={0000}", &copy_vector},
};
ALU_TABLE(alu_moves, moves, ALU_MOVES);

FAST(select_32, u32, u32, (A & C) | (B & ~C));
FAST_MIXED(select_64, u64, u64, u64, s32, (A & (u64)(s64)C) | (B & ~(u64)(s64)C));
PLAIN_MIXED(select_32_by_s32, u32, u32, u32, s32, C >= 0 ? A : B);
PLAIN_MIXED(select_64_by_s32, u64, u64, u64, s32, C >= 0 ? A : B);
PLAIN_MIXED(select_32_by_f32, u32, u32, u32, f32, f32_flush(C, mode) >= 0 ? A : B);
PLAIN_MIXED(select_64_by_f32, u64, u64, u64, f32, f32_flush(C, mode) >= 0 ? A : B);

static const alu_form selections[] = {
    {"selp", ANY32 "|" ANY16, "0=00p", &select_32},
    {"selp", ANY64, "0=00p", &select_64},
    {"slct", ANY32 "|" ANY16 " s32", "0=001", &select_32_by_s32},
    {"slct", ANY64 " s32", "0=001", &select_64_by_s32},
    {"slct ftz?", ANY32 "|" ANY16 " f32", "0=001", &select_32_by_f32},
    {"slct ftz?", ANY64 " f32", "0=001", &select_64_by_f32},
};
ALU_TABLE(alu_selections, selections, ALU_SELECTS);
