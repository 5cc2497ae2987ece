#include "sim/check/consequence.h"

void blame_unwritten(region *array, const finding *cause)
{
    (void)array, (void)cause; // OLD
}

void blame_arguments(const memory *space, const void *arguments, size_t size, const finding *cause)
{
    (void)space, (void)arguments, (void)size, (void)cause; // OLD
}
