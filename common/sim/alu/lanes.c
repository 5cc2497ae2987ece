#include "sim/alu/lanes.h"

#include <stdlib.h>

#define FOUR_BITS(from) 1U << (from), 2U << (from), 4U << (from), 8U << (from)

const lane_mask lane_bits[WARP_SIZE] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                        FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};

bool lanes_have_avx2(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi2") && !getenv("PITFALLS_PORTABLE");
#else
    return false;
#endif
}
