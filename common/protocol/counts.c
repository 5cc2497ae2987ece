#include "protocol/counts.h"

#include <string.h>

#define INFO(with, name, needs_kernel, meaning) {#name, needs_kernel, meaning},

const probe_count_info probe_count_table[PROBE_COUNT_TOTAL] = {PROBE_COUNT_TABLE(INFO, )};

const probe_count_info *probe_count_named(const char *name)
{
    for (size_t i = 0; i < PROBE_COUNT_TOTAL; i++)
        if (strcmp(probe_count_table[i].name, name) == 0)
            return &probe_count_table[i];
    return NULL;
}
