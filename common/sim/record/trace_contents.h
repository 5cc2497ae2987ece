/** @file
 *  A shared array's contents, in a few rows of a trace. */
#ifndef PITFALLS_SIM_RECORD_TRACE_CONTENTS_H
#define PITFALLS_SIM_RECORD_TRACE_CONTENTS_H

#include "sim/record/trace_file.h"

/** Whether the filter wants any element of the array. */
bool trace_wants_contents(const trace_file *trace, const region *array, ptx_type accessed);
/** Writes the wanted elements, as `accessed` if the source's type is not known. Returns false if
 *  the limit cut them short. */
bool trace_contents(trace_file *trace, const region *array, ptx_type accessed);

#endif
