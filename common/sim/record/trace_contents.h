/** @file
 *  The elements of a shared array that a filter wants, a row at a time. */
#pragma once

#include "protocol/trace_filter.h"
#include "sim/record/elements.h"

typedef struct contents {
    const launch *config;
    const trace_filter *filter;
    const region *array;
    ptx_source_name view;
    ptx_type accessed;   /**< How to read them if the source's type is not known. */
    int64_t next, count; /**< There are rows left while `next < count`. */
} contents;

contents contents_open(const launch *config, const trace_filter *filter, const region *array,
                       ptx_type accessed);
/** "sums[0] to sums[31]: all 2". */
phrase contents_take_row(contents *self);
