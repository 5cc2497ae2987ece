// This program's PTX is compressed with LZ4.
#include "scenario.h"

__global__ void nothing()
{
}

SCENARIO(is_refused_by_name)
{
    cudaLaunchKernel((void *)nothing, 1, 1, NULL); // => unjudged unsupported: LZ4: compile it with -no-compress
    // => ends: 3
}
