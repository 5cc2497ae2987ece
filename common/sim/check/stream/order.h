/** @file
 *  Vector clocks, which say what work the host or a stream is sure to come after. */
#ifndef PITFALLS_SIM_CHECK_STREAM_ORDER_H
#define PITFALLS_SIM_CHECK_STREAM_ORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** A point in a program's run. Zeroed, it is the start. */
typedef struct moment {
    uint64_t *ticks; /**< For each stream's slot, the latest of its ticks that is over. */
    size_t count;    /**< Entries in `ticks`; later slots are at 0. */
    double ms;       /**< The simulated time. */
} moment;

/** The latest tick of a slot that is over. */
uint64_t moment_tick(const moment *self, size_t slot);
/** Moves a slot on to its next tick. */
void moment_advance(moment *self, size_t slot);
/** Moves on so as to come after `other` too. */
void moment_join(moment *self, const moment *other);
/** Whether all the work that is over at `other` is over at `self`. */
bool moment_follows(const moment *self, const moment *other);
/** Frees the ticks and goes back to the start. */
void moment_clear(moment *self);

#endif
