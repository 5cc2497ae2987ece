#include "sim/check/stream/order.h"

#include "base/text.h"

#include <stdlib.h>

static void extend(moment *self, size_t count)
{
    while (self->count < count)
        APPEND(self->ticks, self->count, 0);
}

uint64_t moment_tick(const moment *self, size_t slot)
{
    return slot < self->count ? self->ticks[slot] : 0;
}

void moment_advance(moment *self, size_t slot)
{
    extend(self, slot + 1);
    self->ticks[slot]++;
}

void moment_join(moment *self, const moment *other)
{
    extend(self, other->count);
    for (size_t slot = 0; slot < other->count; slot++)
        if (self->ticks[slot] < other->ticks[slot])
            self->ticks[slot] = other->ticks[slot];
    if (self->ms < other->ms)
        self->ms = other->ms;
}

bool moment_follows(const moment *self, const moment *other)
{
    for (size_t slot = 0; slot < other->count; slot++)
        if (moment_tick(self, slot) < other->ticks[slot])
            return false;
    return true;
}

void moment_clear(moment *self)
{
    free(self->ticks);
    *self = (moment){0};
}
