/** @file
 *  Independent jobs on several threads. All of the workbook library may be called from them. */
#pragma once

#include <stddef.h>

/** One job, or the step that follows it. */
typedef void parallel_step(void *context, size_t index);

/** The number of cores that this process may use. */
unsigned parallel_cores(void);
/** Calls `work` for each index below `count`, on up to `threads` threads. `report`, which may be
 *  NULL, is called for each finished index in rising order, one call at a time. No job starts
 *  after an interrupt. */
void parallel_for(size_t count, unsigned threads, parallel_step *work, parallel_step *report,
                  void *context);
