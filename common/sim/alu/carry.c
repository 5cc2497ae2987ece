/* Extended-precision arithmetic. The second result of a `.cc` instruction is the carry flag. */
#include "sim/alu/form.h"
#include "sim/alu/number.h"

static u64 read_lane(const void *lanes, unsigned lane, const integer_type *type)
{
    return type->width == 64 ? LANE_OF(const u64, lanes) : LANE_OF(const u32, lanes);
}

static u32 read_carry(const void *lanes, unsigned lane, u32 mode, u32 otherwise)
{
    return mode & MODE_CARRY_IN ? LANE_OF(const u32, lanes) & 1 : otherwise;
}

/* Writes the total's low bits, or the bit above them. */
static void write_part(void *out, unsigned lane, u128 total, u32 mode)
{
    unsigned width = integer_types[mode_type(mode)].width;
    if (mode_part(mode) == 1)
        LANE_OF(u32, out) = (u32)(total >> width) & 1;
    else if (width == 64)
        LANE_OF(u64, out) = (u64)total;
    else
        LANE_OF(u32, out) = (u32)total;
}

ALU_FUNCTION(add_lanes)
{
    const integer_type *type = &integer_types[mode_type(mode)];
    FOR_LANES (lane) {
        u128 sum = (u128)read_lane(a, lane, type) + read_lane(b, lane, type);
        write_part(out, lane, sum + read_carry(c, lane, mode, 0), mode);
    }
}

/* A GPU adds the complement, so the flag is set when nothing was borrowed. That shows only where a
 * chain mixes additions and subtractions. */
ALU_FUNCTION(subtract_lanes)
{
    const integer_type *type = &integer_types[mode_type(mode)];
    FOR_LANES (lane) {
        u128 sum = (u128)read_lane(a, lane, type) + (~read_lane(b, lane, type) & type->mask);
        write_part(out, lane, sum + read_carry(c, lane, mode, 1), mode);
    }
}

ALU_FUNCTION(multiply_add_lanes)
{
    const integer_type *type = &integer_types[mode_type(mode)];
    FOR_LANES (lane) {
        u128 product = (u128)integer_value(read_lane(a, lane, type), mode_type(mode)) *
                       (u128)integer_value(read_lane(b, lane, type), mode_type(mode));
        u128 half = (mode & MODE_HIGH ? product >> type->width : product) & type->mask;
        write_part(out, lane, half + read_lane(c, lane, type) + read_carry(d, lane, mode, 0), mode);
    }
}

ONCE(add, add_lanes);
ONCE(subtract, subtract_lanes);
ONCE(multiply_add, multiply_add_lanes);

static const alu_form forms[] = {
    {"add cc", INT32 "|" INT64, "0c=00", &add},
    {"addc", INT32 "|" INT64, "0=00c", &add},
    {"addc cc", INT32 "|" INT64, "0c=00c", &add},
    {"sub cc", INT32 "|" INT64, "0c=00", &subtract},
    {"subc", INT32 "|" INT64, "0=00c", &subtract},
    {"subc cc", INT32 "|" INT64, "0c=00c", &subtract},
    {"mad lo|hi cc", INT32 "|" INT64, "0c=000", &multiply_add},
    {"madc lo|hi", INT32 "|" INT64, "0=000c", &multiply_add},
    {"madc lo|hi cc", INT32 "|" INT64, "0c=000c", &multiply_add},
};
ALU_TABLE(alu_carry_arithmetic, forms, ALU_COMPUTES);
