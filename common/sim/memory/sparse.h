/** @file
 *  Zeroed memory that costs nothing until it is touched, for state that is kept for each byte. */
#ifndef PITFALLS_SIM_MEMORY_SPARSE_H
#define PITFALLS_SIM_MEMORY_SPARSE_H

#include <stdint.h>

/** Such memory. */
void *sparse_map(uint64_t size);
/** Returns it; NULL is allowed. */
void sparse_unmap(void *start, uint64_t size);
/** Says that all of a part of such memory will be touched, which makes touching it quicker. */
void sparse_expect_dense(void *start, uint64_t size);

#endif
