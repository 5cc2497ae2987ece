#include "sim/exec/bank.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

static void *enlarged(void *old, size_t old_rows, size_t rows, size_t row_size)
{
    size_t size = (rows * row_size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    void *made = aligned_alloc(CACHE_LINE, size);
    if (!made)
        out_of_memory();
    memset(made, 0, size);
    if (old)
        memcpy(made, old, old_rows * row_size);
    free(old);
    return made;
}

void bank_reserve(bank *self, uint32_t rows)
{
    if (rows <= self->rows)
        return;
    if (rows < 2 * self->rows)
        rows = 2 * self->rows;
    self->words = enlarged(self->words, self->rows, rows, sizeof *self->words);
    self->unset = enlarged(self->unset, self->rows, rows, sizeof *self->unset);
    self->traced = enlarged(self->traced, self->rows, rows, sizeof *self->traced);
    if (self->details)
        self->details = enlarged(self->details, self->rows, rows, sizeof *self->details);
    self->rows = rows;
}

void bank_release(bank *self)
{
    free(self->words);
    free(self->unset);
    free(self->traced);
    free(self->details);
}

unset_value bank_unset(const bank *self, uint32_t row, unsigned lane)
{
    if (!(self->unset[row] & lane_bit(lane)))
        return (unset_value){0};
    return self->traced[row] & lane_bit(lane) ? self->details[row][lane]
                                              : (unset_value){.bits = UINT64_MAX};
}

void bank_mark(bank *self, uint32_t row, unsigned lane, unset_value unset)
{
    if (!unset.bits) {
        self->unset[row] &= ~lane_bit(lane);
        return;
    }
    if (!self->details)
        self->details = allocate(self->rows, sizeof *self->details);
    self->unset[row] |= lane_bit(lane);
    self->traced[row] |= lane_bit(lane);
    self->details[row][lane] = unset;
}

VECTORISED void bank_copy(bank *to, uint32_t to_row, const bank *from, uint32_t from_row,
                          lane_mask lanes, bool is_wide)
{
    lanes_blend(to->words[to_row], from->words[from_row], lanes, is_wide);
    lane_mask unset = from->unset[from_row] & lanes;
    to->unset[to_row] = (to->unset[to_row] & ~lanes) | unset;
    if (!unset)
        return;
    to->traced[to_row] &= ~unset;
    FOR_LANES_IN (lane, unset & from->traced[from_row])
        bank_mark(to, to_row, lane, from->details[from_row][lane]);
}

lane_value stack_read(const bank *stack, uint32_t offset, unsigned size, unsigned lane)
{
    lane_value value = {0};
    for (unsigned at = 0; at < size && at < sizeof value.bits; at += 4) {
        uint32_t row = (offset + at) / 4;
        unset_value unset = bank_unset(stack, row, lane);
        value.bits |= (uint64_t)stack->words[row][lane] << 8 * at;
        value.unset.bits |= (unset.bits & UINT32_MAX) << 8 * at;
        if (!value.unset.origin)
            value.unset.origin = unset.origin;
    }
    value.bits = value.bits >> 8 * (offset % 4) & low_bytes(size);
    value.unset.bits = value.unset.bits >> 8 * (offset % 4) & low_bytes(size);
    return value;
}

void stack_write(bank *stack, uint32_t offset, unsigned size, unsigned lane, lane_value value)
{
    unsigned shift = 8 * (offset % 4);
    uint32_t written = (uint32_t)low_bytes(size) << shift;
    for (unsigned at = 0; at < size && at < sizeof value.bits; at += 4) {
        uint32_t row = (offset + at) / 4;
        uint32_t *word = &stack->words[row][lane];
        *word = (*word & ~written) | ((uint32_t)(value.bits >> 8 * at << shift) & written);

        unset_value unset = bank_unset(stack, row, lane);
        uint32_t unknown = (uint32_t)(value.unset.bits >> 8 * at << shift) & written;
        unset.bits = (unset.bits & ~written) | unknown;
        bank_mark(stack, row, lane,
                  (unset_value){unset.bits, unknown ? value.unset.origin : unset.origin});
    }
}
