#include "sim/check/stream/order.h"

#include "base/text.h"

#include <stdlib.h>

static void extend(vector_clock *self, size_t count)
{
    while (self->count < count)
        APPEND(self->ticks, self->count, 0);
}

uint64_t vector_clock_tick(const vector_clock *self, size_t slot)
{
    return slot < self->count ? self->ticks[slot] : 0;
}

void vector_clock_advance(vector_clock *self, size_t slot)
{
    extend(self, slot + 1);
    self->ticks[slot]++;
}

void vector_clock_join(vector_clock *self, const vector_clock *other)
{
    extend(self, other->count);
    for (size_t slot = 0; slot < other->count; slot++)
        if (self->ticks[slot] < other->ticks[slot])
            self->ticks[slot] = other->ticks[slot];
    if (self->ms < other->ms)
        self->ms = other->ms;
}

bool vector_clock_follows(const vector_clock *self, const vector_clock *other)
{
    for (size_t slot = 0; slot < other->count; slot++)
        if (vector_clock_tick(self, slot) < other->ticks[slot])
            return false;
    return true;
}

void vector_clock_clear(vector_clock *self)
{
    free(self->ticks);
    *self = (vector_clock){0};
}
