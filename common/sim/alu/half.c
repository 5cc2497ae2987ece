/* Arithmetic on f16, bf16 and their pairs: done in double, then rounded once. */
#include "sim/alu/form.h"
#include "sim/alu/number.h"

#include <math.h>

typedef enum half_operation { ADD, SUB, MUL, FMA, NEG, ABS, MIN, MAX } half_operation;

/* An inexact sum is given an odd last bit, so that a second rounding cannot take it for a tie. */
static f64 sum_rounded_to_odd(f64 x, f64 y)
{
    f64 sum = x + y;
    f64 error = f64_sum_error(x, y);
    if (!isfinite(sum) || error == 0 || f64_bits(sum) & 1)
        return sum;
    return nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

static u64 compute_element(half_operation operation, u32 a, u32 b, u32 c, u32 mode)
{
    const float_format *format = &float_formats[mode_type(mode)];
    f64 x = float_decode(a, format, mode);
    f64 y = float_decode(b, format, mode);
    switch (operation) {
    case ADD:
        return float_encode(x + y, format, mode);
    case SUB:
        return float_encode(x - y, format, mode);
    case MUL:
        return float_encode(x * y, format, mode);
    case FMA:
        return float_encode(sum_rounded_to_odd(x * y, float_decode(c, format, mode)), format, mode);
    case NEG:
        return float_encode(-x, format, mode);
    case ABS:
        return float_encode(fabs(x), format, mode);
    default:
        return float_extreme(a, b, operation == MAX, mode);
    }
}

OUT_OF_LINE static u32 compute(half_operation operation, u32 a, u32 b, u32 c, u32 mode)
{
    u64 result = compute_element(operation, a, b, c, mode);
    if (is_half_pair(mode_type(mode)))
        result |= compute_element(operation, a >> 16, b >> 16, c >> 16, mode) << 16;
    return (u32)result;
}

PLAIN(add_halves, u32, u32, compute(ADD, A, B, 0, mode));
PLAIN(sub_halves, u32, u32, compute(SUB, A, B, 0, mode));
PLAIN(mul_halves, u32, u32, compute(MUL, A, B, 0, mode));
PLAIN(fma_halves, u32, u32, compute(FMA, A, B, C, mode));
PLAIN(neg_halves, u32, u32, compute(NEG, A, 0, 0, mode));
PLAIN(abs_halves, u32, u32, compute(ABS, A, 0, 0, mode));
PLAIN(min_halves, u32, u32, compute(MIN, A, B, 0, mode));
PLAIN(max_halves, u32, u32, compute(MAX, A, B, 0, mode));

/* Plain f16 has vector functions. A sum or product that is rounded to f32 first still rounds to the
 * right f16. A fused one needs a double, and an odd last bit in place of those that f32 lacks. */
static inline f32 fused_f16(u32 a, u32 b, u32 c)
{
    const u64 dropped = (1ULL << 29) - 1;
    u64 bits = f64_bits((f64)(f32_from_f16(a) * f32_from_f16(b)) + f32_from_f16(c));
    return (f32)f64_from_bits((bits | ((bits & dropped) + dropped)) & ~dropped);
}

#define SUM(shift) (f32_from_f16(A >> (shift)) + f32_from_f16(B >> (shift)))
#define DIFFERENCE(shift) (f32_from_f16(A >> (shift)) - f32_from_f16(B >> (shift)))
#define PRODUCT(shift) (f32_from_f16(A >> (shift)) * f32_from_f16(B >> (shift)))
#define FUSED(shift) fused_f16(A >> (shift), B >> (shift), C >> (shift))
#define F16_OPERATION(name, formula)                      \
    FAST(name##_f16, u32, u32, f16_from_f32(formula(0))); \
    FAST(name##_f16x2, u32, u32, f16_from_f32(formula(0)) | f16_from_f32(formula(16)) << 16)

F16_OPERATION(add, SUM);
F16_OPERATION(sub, DIFFERENCE);
F16_OPERATION(mul, PRODUCT);
F16_OPERATION(fma, FUSED);

static const alu_form forms[] = {
    {"add rn?", "f16", "0=00", &add_f16},
    {"add rn?", "f16x2", "0=00", &add_f16x2},
    {"sub rn?", "f16", "0=00", &sub_f16},
    {"sub rn?", "f16x2", "0=00", &sub_f16x2},
    {"mul rn?", "f16", "0=00", &mul_f16},
    {"mul rn?", "f16x2", "0=00", &mul_f16x2},
    {"fma rn", "f16", "0=000", &fma_f16},
    {"fma rn", "f16x2", "0=000", &fma_f16x2},
    {"add rn? ftz? sat?", HALVES, "0=00", &add_halves},
    {"sub rn? ftz? sat?", HALVES, "0=00", &sub_halves},
    {"mul rn? ftz? sat?", HALVES, "0=00", &mul_halves},
    {"fma rn ftz? sat|relu?", HALVES, "0=000", &fma_halves},
    {"neg ftz?", HALVES, "0=0", &neg_halves},
    {"abs ftz?", HALVES, "0=0", &abs_halves},
    {"min ftz? NaN?", HALVES, "0=00", &min_halves},
    {"min ftz? NaN? xorsign abs", HALVES, "0=00", &min_halves},
    {"max ftz? NaN?", HALVES, "0=00", &max_halves},
    {"max ftz? NaN? xorsign abs", HALVES, "0=00", &max_halves},
};
ALU_TABLE(alu_half_arithmetic, forms, ALU_COMPUTES);
