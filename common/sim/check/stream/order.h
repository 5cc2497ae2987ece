/** @file
 *  Vector clocks, which say what work the host or a stream is sure to come after. */
#ifndef PITFALLS_SIM_CHECK_STREAM_ORDER_H
#define PITFALLS_SIM_CHECK_STREAM_ORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** A point in a program's run. Zeroed, it is the start. */
typedef struct vector_clock {
    uint64_t *ticks; /**< For each stream's slot, the latest of its ticks that is over. */
    size_t count;    /**< Entries in `ticks`; later slots are at 0. */
    double ms;       /**< The simulated time. */
} vector_clock;

/** The latest tick of a slot that is over. */
uint64_t vector_clock_tick(const vector_clock *self, size_t slot);
/** Moves a slot on to its next tick. */
void vector_clock_advance(vector_clock *self, size_t slot);
/** Moves on so as to come after `other` too. */
void vector_clock_join(vector_clock *self, const vector_clock *other);
/** Whether all the work that is over at `other` is over at `self`. */
bool vector_clock_follows(const vector_clock *self, const vector_clock *other);
/** Frees the ticks and goes back to the start. */
void vector_clock_clear(vector_clock *self);

#endif
