/* The arithmetic of atom and red. */
#include "sim/alu/form.h"
#include "sim/alu/number.h"

#include <math.h>

#define ATOMIC(name, expression)                                                \
    static u64 name(UNUSED u64 old, u64 b, UNUSED u64 c, UNUSED bool in_shared) \
    {                                                                           \
        return expression;                                                      \
    }

ATOMIC(exchange, b)
ATOMIC(add_integers, old + b)
ATOMIC(and_bits, (old & b))
ATOMIC(or_bits, old | b)
ATOMIC(xor_bits, old ^ b)
ATOMIC(increment, (u32)old >= (u32)b ? 0 : old + 1)
ATOMIC(decrement, (u32)old == 0 || (u32)old > (u32)b ? b : old - 1)
ATOMIC(swap_if_equal_16, (uint16_t)old == (uint16_t)b ? c : old)
ATOMIC(swap_if_equal_32, (u32)old == (u32)b ? c : old)
ATOMIC(swap_if_equal_64, old == b ? c : old)
ATOMIC(min_u32, (u32)old < (u32)b ? old : b)
ATOMIC(min_s32, (s32)old < (s32)b ? old : b)
ATOMIC(min_u64, old < b ? old : b)
ATOMIC(min_s64, (s64)old < (s64)b ? old : b)
ATOMIC(max_u32, (u32)old > (u32)b ? old : b)
ATOMIC(max_s32, (s32)old > (s32)b ? old : b)
ATOMIC(max_u64, old > b ? old : b)
ATOMIC(max_s64, (s64)old > (s64)b ? old : b)

static u32 sum_f32(u64 a, u64 b, u32 mode)
{
    f32 sum = f32_flush(f32_from_bits((u32)a), mode) + f32_flush(f32_from_bits((u32)b), mode);
    return f32_result(f32_flush(sum, mode));
}

/* Global memory's adder passes a NaN on as it is, even a signalling one. */
static u64 sum_f64(f64 old, f64 addend, bool in_shared)
{
    if (!in_shared && (isnan(addend) || isnan(old)))
        return f64_bits(isnan(addend) ? addend : old);
    return f64_result(old + addend, old, 0, addend);
}

static u64 sum_half(u64 a, u64 b, ptx_type type)
{
    const float_format *format = &float_formats[type];
    return float_encode(float_decode(a, format, 0) + float_decode(b, format, 0), format, 0);
}

static u64 extreme_half(u64 a, u64 b, ptx_type type, bool maximum)
{
    return float_extreme(a, b, maximum, (u32)type << MODE_TYPE_SHIFT);
}

/* Also serves a single half, of whose result only the low bytes count. */
#define ON_PAIRS(operation, ...) \
    (operation(old, b, __VA_ARGS__) | operation(old >> 16, b >> 16, __VA_ARGS__) << 16)

/* Global memory's adder flushes subnormal numbers; shared memory's does not. */
ATOMIC(add_f32, sum_f32(old, b, in_shared ? 0 : MODE_FTZ))
ATOMIC(add_f64, sum_f64(f64_from_bits(old), f64_from_bits(b), in_shared))
ATOMIC(add_f16, ON_PAIRS(sum_half, PTX_F16))
ATOMIC(add_bf16, ON_PAIRS(sum_half, PTX_BF16))
ATOMIC(min_f16, ON_PAIRS(extreme_half, PTX_F16, false))
ATOMIC(min_bf16, ON_PAIRS(extreme_half, PTX_BF16, false))
ATOMIC(max_f16, ON_PAIRS(extreme_half, PTX_F16, true))
ATOMIC(max_bf16, ON_PAIRS(extreme_half, PTX_BF16, true))

/* The modifiers that say where and in what order, which are the executor's concern. */
#define ACCESS                                                                           \
    "atom|red relaxed|acquire|release|acq_rel? cta|gpu|sys? global|shared|shared::cta? " \
    "L2::cache_hint? v2|v4|v8? "

static const struct {
    const char *words;
    const char *types;
    alu_atomic_function *compute;
} forms[] = {
    {ACCESS "add", INT32 "|" INT64, add_integers},
    {ACCESS "add", "f32", add_f32},
    {ACCESS "add", "f64", add_f64},
    {ACCESS "add noftz", "f16|f16x2", add_f16},
    {ACCESS "add noftz", "bf16|bf16x2", add_bf16},
    {ACCESS "exch", "b32|b64", exchange},
    {ACCESS "cas", "b16", swap_if_equal_16},
    {ACCESS "cas", "b32", swap_if_equal_32},
    {ACCESS "cas", "b64", swap_if_equal_64},
    {ACCESS "and", "b32|b64", and_bits},
    {ACCESS "or", "b32|b64", or_bits},
    {ACCESS "xor", "b32|b64", xor_bits},
    {ACCESS "inc", "u32", increment},
    {ACCESS "dec", "u32", decrement},
    {ACCESS "min", "u32", min_u32},
    {ACCESS "min", "s32", min_s32},
    {ACCESS "min", "u64", min_u64},
    {ACCESS "min", "s64", min_s64},
    {ACCESS "min noftz", "f16|f16x2", min_f16},
    {ACCESS "min noftz", "bf16|bf16x2", min_bf16},
    {ACCESS "max", "u32", max_u32},
    {ACCESS "max", "s32", max_s32},
    {ACCESS "max", "u64", max_u64},
    {ACCESS "max", "s64", max_s64},
    {ACCESS "max noftz", "f16|f16x2", max_f16},
    {ACCESS "max noftz", "bf16|bf16x2", max_bf16},
};

alu_atomic_function *alu_atomic(const ptx_instruction *instruction)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (alu_is_spelt(instruction, forms[i].words, forms[i].types))
            return forms[i].compute;
    return NULL;
}
