#include "sim/alu/integer_type.h"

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
