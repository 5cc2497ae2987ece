#include "sim/alu/lanes.h"

#include <stdlib.h>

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
