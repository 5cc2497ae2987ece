/** @file
 *  Notes a result that is copied to the host with its end never written. What the host then does
 *  with those bytes cannot be seen, so this is advice and not an error. */
#pragma once

#include "sim/check/reporter.h"
#include "sim/memory/memory.h"

/** Looks at a copy, on the line `where`, of `size` bytes from `offset` in a device region. */
void unwritten_tail_check(reporter *findings, const region *source, uint64_t offset, uint64_t size,
                          ptx_position where);
