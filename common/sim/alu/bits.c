/* Logic, shifts, bit fields and bit counts. */
#include "sim/alu/form.h"
#include "sim/alu/number.h"

#define NOT_FOUND UINT32_MAX

static inline u32 at_most(u32 value, u32 limit)
{
    return value < limit ? value : limit;
}

static inline u32 shift_left_32(u32 bits, u32 count)
{
    return bits << (count & 31) & ONES_IF(u32, count < 32);
}

static inline u32 shift_right_32(u32 bits, u32 count)
{
    return bits >> (count & 31) & ONES_IF(u32, count < 32);
}

static inline u64 shift_left_64(u64 bits, u32 count)
{
    return bits << (count & 63) & ONES_IF(u64, (s64)count < 64);
}

static inline u64 low_ones(u32 count)
{
    return ~shift_left_64(UINT64_MAX, count);
}

/* The bit count of shf, szext and bmsk. */
static inline u32 wrap_or_clamp(u32 count, u32 mode)
{
    return at_most(count & (mode & MODE_WRAP ? 31 : UINT32_MAX), 32);
}

FAST(and_32, u32, u32, (A & B));
FAST(and_64, u64, u64, (A & B));
FAST(or_32, u32, u32, A | B);
FAST(or_64, u64, u64, A | B);
FAST(xor_32, u32, u32, A ^ B);
FAST(xor_64, u64, u64, A ^ B);
FAST(not_32, u32, u32, ~A);
FAST(not_64, u64, u64, ~A);

static inline u32 choose_bits(u32 chooser, u32 if_set, u32 if_clear)
{
    return (chooser & if_set) | (~chooser & if_clear);
}

/* The function of `b` and `c` whose truth table is the low four bits of `table`. */
static inline u32 look_up(u32 b, u32 c, u32 table)
{
    return choose_bits(b, choose_bits(c, -(table >> 3 & 1), -(table >> 2 & 1)),
                       choose_bits(c, -(table >> 1 & 1), -(table & 1)));
}

FAST(lop3, u32, u32, choose_bits(A, look_up(B, C, D >> 4), look_up(B, C, D)));

/* Vector units have no arithmetic shift of 64 bits, but have a logical one. */
static inline u64 shift_right_signed(u64 value, u64 count)
{
    u64 sign = ONES_IF(u64, (s64)value < 0);
    return (value ^ sign) >> count ^ sign;
}

FAST(shl_32, u32, u32, shift_left_32(A, B));
FAST(shr_u32, u32, u32, shift_right_32(A, B));
FAST_MIXED(shr_s32, s32, s32, u32, u32, A >> at_most(B, 31));
FAST(shr_16, s32, u32, (s32)extend_32(A, mode_type(mode)) >> at_most(B, 31));
FAST_MIXED(shl_64, u64, u64, u32, u32, shift_left_64(A, B));
FAST_MIXED(shr_u64, u64, u64, u32, u32, A >> (B & 63) & ONES_IF(u64, (s64)B < 64));
FAST_MIXED(shr_s64, u64, u64, u32, u32, shift_right_signed(A, at_most(B, 63)));
FAST(funnel_left, u32, u32, ((u64)B << 32 | A) << wrap_or_clamp(C, mode) >> 32);
FAST(funnel_right, u32, u32, ((u64)B << 32 | A) >> wrap_or_clamp(C, mode));

/* Most shifts are by a literal, which is the whole mode here and shifts all lanes alike. */
FAST(shl_32_by_mode, u32, u32, A << mode);
FAST(shr_u32_by_mode, u32, u32, A >> mode);
FAST(shr_s32_by_mode, s32, s32, A >> mode);
FAST(shl_64_by_mode, u64, u64, A << mode);
FAST(shr_u64_by_mode, u64, u64, A >> mode);
FAST(shr_s64_by_mode, u64, u64, shift_right_signed(A, mode));

static bool take_literal_count(const ptx_instruction *instruction, u32 *mode)
{
    const ptx_operand *count = &instruction->operands[2];
    *mode = (u32)count->value;
    return count->kind == PTX_INTEGER && *mode < integer_types[instruction->types[0]].width;
}

static const alu_form literal_shifts[] = {
    {"shl", "b32|b16", "0=0u", &shl_32_by_mode},  {"shl", "b64", "0=0u", &shl_64_by_mode},
    {"shr", "b32|u32", "0=0u", &shr_u32_by_mode}, {"shr", "s32", "0=0u", &shr_s32_by_mode},
    {"shr", "b64|u64", "0=0u", &shr_u64_by_mode}, {"shr", "s64", "0=0u", &shr_s64_by_mode},
};
const alu_table alu_literal_shifts = {literal_shifts, COUNT_OF(literal_shifts), ALU_MASKS,
                                      take_literal_count};

OUT_OF_LINE static u64 extract_field(u64 bits, u32 start, u32 length, ptx_type type)
{
    if (length == 0)
        return 0;
    u64 whole = extend(bits, type);
    bool is_signed = integer_types[type].sign;
    u64 shifted = is_signed    ? shift_right_signed(whole, at_most(start, 63))
                  : start < 64 ? whole >> start
                               : 0;
    bool negative = is_signed && shifted >> at_most(length - 1, 63) & 1;
    return negative ? shifted | ~low_ones(length) : shifted & low_ones(length);
}

static inline u32 insert_field_32(u32 field, u32 bits, u32 start, u32 length)
{
    u32 mask = shift_left_32(~shift_left_32(UINT32_MAX, length), start);
    return choose_bits(mask, field << (start & 31), bits);
}

static inline u64 insert_field_64(u64 field, u64 bits, u32 start, u32 length)
{
    u64 changes = field ^ bits >> (start & 63);
    return bits ^ shift_left_64(changes ^ shift_left_64(changes >> (length & 63), length), start);
}

static u32 extend_low_bits(u32 bits, u32 count, u32 mode)
{
    return (u32)extract_field(bits, 0, wrap_or_clamp(count, mode), mode_type(mode));
}

/* A GPU takes the low byte of the position and the length only in the 32-bit forms. */
FAST(bfe_u32, u32, u32, shift_right_32(A, B & 0xff) & ~shift_left_32(UINT32_MAX, C & 0xff));
PLAIN(bfe_s32, u32, u32, extract_field(A, B & 0xff, C & 0xff, PTX_S32));
PLAIN_MIXED(bfe_64, u64, u64, u32, u32, extract_field(A, B, C, mode_type(mode)));
FAST(bfi_32, u32, u32, insert_field_32(A, B, C & 0xff, D & 0xff));
FAST_MIXED(bfi_64, u64, u64, u64, u32, insert_field_64(A, B, C, D));
PLAIN(szext, u32, u32, extend_low_bits(A, B, mode));

/* For each mode of prmt and each value of its selector, the selector that does the same. */
static const uint16_t permutations[][4] = {
    [PERMUTE_F4E] = {0x3210, 0x4321, 0x5432, 0x6543},
    [PERMUTE_B4E] = {0x5670, 0x6701, 0x7012, 0x0123},
    [PERMUTE_RC8] = {0x0000, 0x1111, 0x2222, 0x3333},
    [PERMUTE_ECL] = {0x3210, 0x3211, 0x3222, 0x3333},
    [PERMUTE_ECR] = {0x0000, 0x1110, 0x2210, 0x3210},
    [PERMUTE_RC16] = {0x1010, 0x3232, 0x1010, 0x3232},
};

/* One of the eight bytes, or with bit 3 of the selector its sign, repeated. */
static inline u32 pick_byte(u32 a, u32 b, u32 selector)
{
    u32 byte = choose_bits(-(selector >> 2 & 1), b, a) >> (selector & 3) * 8 & 0xff;
    return choose_bits(-(selector >> 3 & 1), -(byte >> 7) & 0xff, byte);
}

static inline u32 permute(u32 a, u32 b, u32 selector)
{
    return pick_byte(a, b, selector) | pick_byte(a, b, selector >> 4) << 8 |
           pick_byte(a, b, selector >> 8) << 16 | pick_byte(a, b, selector >> 12) << 24;
}

FAST(prmt, u32, u32, permute(A, B, C));
PLAIN(prmt_by_mode, u32, u32, permute(A, B, permutations[mode & MODE_CHOICE][C & 3]));

OUT_OF_LINE static u64 reverse_bits(u64 bits)
{
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(bits);
}

PLAIN(brev_32, u32, u32, reverse_bits(A) >> 32);
PLAIN(brev_64, u64, u64, reverse_bits(A));

static const alu_form masks[] = {
    {"and", "b32|pred|b16", "0=00", &and_32},
    {"and", "b64", "0=00", &and_64},
    {"or", "b32|pred|b16", "0=00", &or_32},
    {"or", "b64", "0=00", &or_64},
    {"xor", "b32|pred|b16", "0=00", &xor_32},
    {"xor", "b64", "0=00", &xor_64},
    {"not", "b32|pred|b16", "0=0", &not_32},
    {"not", "b64", "0=0", &not_64},
    {"lop3", "b32", "0=000u", &lop3},
    {"shl", "b32|b16", "0=0u", &shl_32},
    {"shl", "b64", "0=0u", &shl_64},
    {"shr", ANY16, "0=0u", &shr_16},
    {"shr", "b32|u32", "0=0u", &shr_u32},
    {"shr", "s32", "0=0u", &shr_s32},
    {"shr", "b64|u64", "0=0u", &shr_u64},
    {"shr", "s64", "0=0u", &shr_s64},
    {"shf l clamp|wrap", "b32", "0=00u", &funnel_left},
    {"shf r clamp|wrap", "b32", "0=00u", &funnel_right},
    {"bfe", "u32", "0=0uu", &bfe_u32},
    {"bfe", "s32", "0=0uu", &bfe_s32},
    {"bfe", INT64, "0=0uu", &bfe_64},
    {"bfi", "b32", "0=00uu", &bfi_32},
    {"bfi", "b64", "0=00uu", &bfi_64},
    {"szext clamp|wrap", INT32, "0=0u", &szext},
    {"prmt", "b32", "0=000", &prmt},
    {"prmt f4e|b4e|rc8|ecl|ecr|rc16", "b32", "0=000", &prmt_by_mode},
    {"brev", "b32", "0=0", &brev_32},
    {"brev", "b64", "0=0", &brev_64},
};
ALU_TABLE(alu_bit_masks, masks, ALU_MASKS);

/* The highest bit that is not a copy of the sign. */
OUT_OF_LINE static u32 find_highest(u64 bits, u32 mode)
{
    const integer_type *type = &integer_types[mode_type(mode)];
    u64 significant = (bits & type->sign ? ~bits : bits) & type->mask;
    if (significant == 0)
        return NOT_FOUND;
    u32 position = 63 - (u32)__builtin_clzll(significant);
    return mode & MODE_SHIFTAMT ? type->width - 1 - position : position;
}

/* The position of the nth set bit, counting from `base` upwards, or downwards if n < 0. */
OUT_OF_LINE static u32 find_nth(u32 bits, u32 base, s32 n)
{
    if (n == 0)
        return base < 32 && bits >> base & 1 ? base : NOT_FOUND;
    s32 step = n > 0 ? 1 : -1;
    for (u32 position = base; position < 32; position += (u32)step) {
        n -= bits >> position & 1 ? step : 0;
        if (n == 0)
            return position;
    }
    return NOT_FOUND;
}

FAST(popc_32, s32, u32, __builtin_popcount(A));
FAST(popc_64, s32, u64, __builtin_popcountll(A));
FAST(clz_32, s32, u32, A ? __builtin_clz(A) : 32);
FAST(clz_64, s32, u64, A ? __builtin_clzll(A) : 64);
PLAIN(bfind_32, u32, u32, find_highest(A, mode));
PLAIN(bfind_64, u32, u64, find_highest(A, mode));
PLAIN(fns, u32, u32, find_nth(A, B, (s32)C));
PLAIN(bmsk, u32, u32, low_ones(wrap_or_clamp(B, mode)) << wrap_or_clamp(A, mode));
PLAIN(cnot_32, u32, u32, extend_32(A, mode_type(mode)) == 0);
PLAIN(cnot_64, u64, u64, A == 0);

static const alu_form counts[] = {
    {"popc", "b32", "u=0", &popc_32},
    {"popc", "b64", "u=0", &popc_64},
    {"clz", "b32", "u=0", &clz_32},
    {"clz", "b64", "u=0", &clz_64},
    {"bfind shiftamt?", INT32, "u=0", &bfind_32},
    {"bfind shiftamt?", INT64, "u=0", &bfind_64},
    {"fns", "b32", "0=0uu", &fns},
    {"bmsk clamp|wrap", "b32", "0=uu", &bmsk},
    {"cnot", "b32|b16", "0=0", &cnot_32},
    {"cnot", "b64", "0=0", &cnot_64},
};
ALU_TABLE(alu_bit_counts, counts, ALU_COMPUTES);
