/* setp, set and testp. */
#include "sim/alu/form.h"
#include "sim/alu/number.h"

#include <math.h>

#define TEST(name, type, condition) FAST(name, u32, type, (condition) ? UINT32_MAX : 0)

/* The six ordered comparisons of the values x and y. */
#define ORDERED_TESTS(suffix, type, x, y) \
    TEST(eq_##suffix, type, (x) == (y));  \
    TEST(neu_##suffix, type, (x) != (y)); \
    TEST(lt_##suffix, type, (x) < (y));   \
    TEST(le_##suffix, type, (x) <= (y));  \
    TEST(gt_##suffix, type, (x) > (y));   \
    TEST(ge_##suffix, type, (x) >= (y))

#define FLOAT_TESTS(type)                         \
    ORDERED_TESTS(type, type, A, B);              \
    TEST(ne_##type, type, (A < B) | (A > B));     \
    TEST(equ_##type, type, !((A < B) | (A > B))); \
    TEST(ltu_##type, type, !(A >= B));            \
    TEST(leu_##type, type, !(A > B));             \
    TEST(gtu_##type, type, !(A <= B));            \
    TEST(geu_##type, type, !(A < B));             \
    TEST(num_##type, type, !isunordered(A, B));   \
    TEST(nan_##type, type, isunordered(A, B))

ORDERED_TESTS(16, u32, (s32)extend_32(A, mode_type(mode)), (s32)extend_32(B, mode_type(mode)));
ORDERED_TESTS(s32, s32, A, B);
ORDERED_TESTS(u32, u32, A, B);
ORDERED_TESTS(s64, s64, A, B);
ORDERED_TESTS(u64, u64, A, B);
FLOAT_TESTS(f32);
FLOAT_TESTS(f64);

static relation relate(u64 a, u64 b, u32 mode)
{
    ptx_type type = mode_source_type(mode);
    if (integer_types[type].width) {
        s128 difference = integer_value(a, type) - integer_value(b, type);
        return difference < 0 ? LESS : difference > 0 ? GREATER : EQUAL;
    }
    f64 x = float_decode(a, &float_formats[type], mode);
    f64 y = float_decode(b, &float_formats[type], mode);
    return x < y ? LESS : x > y ? GREATER : x == y ? EQUAL : UNORDERED;
}

static bool satisfies(u64 a, u64 b, u32 mode)
{
    return relate(a, b, mode) & mode & MODE_CHOICE;
}

static bool combine(bool outcome, bool predicate, u32 mode)
{
    if (mode & MODE_AND)
        return outcome && predicate;
    if (mode & MODE_OR)
        return outcome || predicate;
    return mode & MODE_XOR ? outcome != predicate : outcome;
}

/* The second of `p|q` is the opposite outcome or, of packed sources, that of the high halves. */
OUT_OF_LINE static u32 set_predicate(u64 a, u64 b, bool predicate, u32 mode)
{
    unsigned part = mode_part(mode);
    bool outcome = is_half_pair(mode_source_type(mode))
                       ? satisfies(a >> 16 * part, b >> 16 * part, mode)
                       : satisfies(a, b, mode) != (part == 1);
    return ONES_IF(u32, combine(outcome, predicate, mode));
}

/* True is 1.0 in a floating-point result, and all ones in an integer. */
OUT_OF_LINE static u32 set_value(u64 a, u64 b, bool predicate, u32 mode)
{
    ptx_type type = mode_type(mode);
    u32 truth =
        integer_types[type].width ? UINT32_MAX : (u32)float_encode(1, &float_formats[type], 0);
    u32 low = truth & set_predicate(a, b, predicate, mode);
    if (!is_half_pair(mode_source_type(mode)))
        return low;
    return (low & 0xffff) | (truth & set_predicate(a >> 16, b >> 16, predicate, mode)) << 16;
}

PLAIN(setp_32, u32, u32, set_predicate(A, B, false, mode));
PLAIN(setp_64, u32, u64, set_predicate(A, B, false, mode));
PLAIN(setp_32_combined, u32, u32, set_predicate(A, B, C, mode));
PLAIN_MIXED(setp_64_combined, u32, u64, u64, u32, set_predicate(A, B, C, mode));
PLAIN(set_32, u32, u32, set_value(A, B, false, mode));
PLAIN(set_64, u32, u64, set_value(A, B, false, mode));
PLAIN(set_32_combined, u32, u32, set_value(A, B, C, mode));
PLAIN_MIXED(set_64_combined, u32, u64, u64, u32, set_value(A, B, C, mode));

/* Fast-math builds compare with .ftz throughout, so that has a vector function too. */
static inline u32 relate_f32(f32 x, f32 y)
{
    return (ONES_IF(u32, x < y) & LESS) | (ONES_IF(u32, x == y) & EQUAL) |
           (ONES_IF(u32, x > y) & GREATER) | (ONES_IF(u32, isunordered(x, y)) & UNORDERED);
}

TEST(setp_flushed, f32, relate_f32(f32_flush(A, mode), f32_flush(B, mode)) & mode);

/* PTX counts zero as normal. */
#define CLASS_TESTS(type)                                                 \
    PLAIN(finite_##type, u32, type, ONES_IF(u32, isfinite(A) != 0));      \
    PLAIN(infinite_##type, u32, type, ONES_IF(u32, isinf(A) != 0));       \
    PLAIN(number_##type, u32, type, ONES_IF(u32, !isnan(A)));             \
    PLAIN(notanumber_##type, u32, type, ONES_IF(u32, isnan(A) != 0));     \
    PLAIN(normal_##type, u32, type, ONES_IF(u32, isnormal(A) || A == 0)); \
    PLAIN(subnormal_##type, u32, type, ONES_IF(u32, fpclassify(A) == FP_SUBNORMAL))

CLASS_TESTS(f32);
CLASS_TESTS(f64);

/* clang-format off */
#define INTEGER_FORMS(suffix, types)              \
    {"setp eq", types, "p=00", &eq_##suffix},     \
    {"setp ne", types, "p=00", &neu_##suffix},    \
    {"setp lt|lo", types, "p=00", &lt_##suffix},  \
    {"setp le|ls", types, "p=00", &le_##suffix},  \
    {"setp gt|hi", types, "p=00", &gt_##suffix},  \
    {"setp ge|hs", types, "p=00", &ge_##suffix}

#define SETP(test, type) {"setp " #test, #type, "p=00", &test##_##type}
#define TESTP(test, type) {"testp " #test, #type, "p=0", &test##_##type}
#define FLOAT_FORMS(type)                                                                      \
    SETP(eq, type), SETP(ne, type), SETP(lt, type), SETP(le, type), SETP(gt, type),            \
    SETP(ge, type), SETP(equ, type), SETP(neu, type), SETP(ltu, type), SETP(leu, type),        \
    SETP(gtu, type), SETP(geu, type), SETP(num, type), SETP(nan, type),                        \
    TESTP(finite, type), TESTP(infinite, type), TESTP(number, type), TESTP(notanumber, type),  \
    TESTP(normal, type), TESTP(subnormal, type)
/* clang-format on */

#define COMPARISON "eq|ne|lt|le|gt|ge|lo|ls|hi|hs|equ|neu|ltu|leu|gtu|geu|num|nan ftz?"
#define COMBINED COMPARISON " and|or|xor"
#define NARROW ANY32 "|" ANY16 "|" HALVES
#define SET_RESULT INT32 "|" INT16 "|f32|" HALVES " "

static const alu_form forms[] = {
    INTEGER_FORMS(s32, "s32"),
    INTEGER_FORMS(u32, "u32|b32"),
    INTEGER_FORMS(s64, "s64"),
    INTEGER_FORMS(u64, "u64|b64"),
    INTEGER_FORMS(16, ANY16),
    FLOAT_FORMS(f32),
    FLOAT_FORMS(f64),
    {"setp " COMPARISON, "f32", "p=00", &setp_flushed},
    {"setp " COMPARISON, "f16|bf16", "p=00", &setp_32},
    {"setp " COMPARISON, NARROW, "<pp>=00", &setp_32},
    {"setp " COMPARISON, ANY64, "<pp>=00", &setp_64},
    {"setp " COMBINED, ANY32 "|" ANY16 "|f16|bf16", "p=00p", &setp_32_combined},
    {"setp " COMBINED, ANY64, "p=00p", &setp_64_combined},
    {"setp " COMBINED, NARROW, "<pp>=00p", &setp_32_combined},
    {"setp " COMBINED, ANY64, "<pp>=00p", &setp_64_combined},
    {"set " COMPARISON, SET_RESULT NARROW, "0=11", &set_32},
    {"set " COMPARISON, SET_RESULT ANY64, "0=11", &set_64},
    {"set " COMBINED, SET_RESULT NARROW, "0=11p", &set_32_combined},
    {"set " COMBINED, SET_RESULT ANY64, "0=11p", &set_64_combined},
};
ALU_TABLE(alu_comparisons, forms, ALU_COMPUTES);
