#include "sim/code/decode/slots.h"

#include "base/text.h"
#include "sim/code/decode/usage.h"

#include <stdlib.h>

typedef struct layout {
    decoded_function *made;
    usage *used;
    slot *assigned; /**< For each of the decoder's slots. */
    slot_info *slots;
    size_t slot_count;
    slot *spare[2]; /**< Scratch slots that are free, narrow and wide. */
    size_t spare_count[2];
} layout;

static slot add_slot(layout *self, slot_info info)
{
    slot added = (slot)self->slot_count;
    for (int half = 0; half <= info.is_wide; half++)
        APPEND(self->slots, self->slot_count, info);
    return added;
}

static void assign_lasting(layout *self, bool presets)
{
    for (slot old = 1; old < self->made->slot_count; old++) {
        const usage *used = &self->used[old];
        if (self->made->slots[old].is_preset == presets && !used->is_scratch &&
            (used->reads || used->writes))
            self->assigned[old] = add_slot(self, self->made->slots[old]);
    }
}

/** Renumbers an operand, and frees its slot if the operation at `index` is its last use. */
static void renumber(layout *self, slot *operand, uint32_t index)
{
    usage *used = &self->used[*operand];
    bool is_wide = self->made->slots[*operand].is_wide;
    *operand = self->assigned[*operand];
    if (used->is_scratch && used->last == index) {
        self->spare[is_wide][self->spare_count[is_wide]++] = *operand;
        used->last = UINT32_MAX;
    }
}

static void assign_operation(layout *self, uint32_t index)
{
    op *at = &self->made->ops[index];
    at->index = index;
    at->is_scratch = true;
    for (size_t i = 0; i < op_output_count(at); i++) {
        slot old = *op_output(at, i);
        bool is_wide = self->made->slots[old].is_wide;
        at->is_scratch &= !old || self->used[old].is_scratch;
        if (old && !self->assigned[old])
            self->assigned[old] = self->spare_count[is_wide]
                                      ? self->spare[is_wide][--self->spare_count[is_wide]]
                                      : add_slot(self, (slot_info){.is_wide = is_wide});
    }
    for (size_t i = 0; i < op_input_count(at); i++)
        renumber(self, op_input(at, i), index);
    for (size_t i = 0; i < op_output_count(at); i++)
        renumber(self, op_output(at, i), index);
}

void slots_assign(decoded_function *made, bool shares)
{
    layout self = {
        .made = made,
        .used = usage_find(made),
        .assigned = allocate(made->slot_count, sizeof(slot)),
        .spare = {allocate(made->slot_count, sizeof(slot)),
                  allocate(made->slot_count, sizeof(slot))},
    };
    for (size_t i = 0; i < made->slot_count; i++)
        self.used[i].is_scratch &= shares;
    add_slot(&self, made->slots[0]);
    assign_lasting(&self, true);
    made->first_kept = (slot)self.slot_count;
    assign_lasting(&self, false);
    made->first_scratch = (slot)self.slot_count;
    for (uint32_t index = 0; index < made->op_count; index++)
        assign_operation(&self, index);

    for (size_t i = 0; i < made->source->result_count + made->source->parameter_count; i++)
        made->places[i].slot = self.assigned[made->places[i].slot];
    size_t kept = 0;
    for (size_t i = 0; i < made->preset_count; i++)
        if ((made->presets[i].slot = self.assigned[made->presets[i].slot]))
            made->presets[kept++] = made->presets[i];
    made->preset_count = kept;

    free(made->slots);
    made->slots = self.slots;
    made->slot_count = self.slot_count;
    free(self.used);
    free(self.assigned);
    free(self.spare[0]);
    free(self.spare[1]);
}
