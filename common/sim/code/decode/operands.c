#include "sim/code/decode/operands.h"

#include "sim/code/address.h"
#include "sim/code/decode/variables.h"

/** In the order of special_register. */
static const char *const special_names[SPECIAL_UNKNOWN] = {
    "%tid.x",           "%tid.y",       "%tid.z",
    "%ntid.x",          "%ntid.y",      "%ntid.z",
    "%ctaid.x",         "%ctaid.y",     "%ctaid.z",
    "%nctaid.x",        "%nctaid.y",    "%nctaid.z",
    "%laneid",          "%lanemask_eq", "%lanemask_lt",
    "%lanemask_le",     "%lanemask_gt", "%lanemask_ge",
    "%warpid",          "%nwarpid",     "%smid",
    "%nsmid",           "%gridid",      "%dynamic_smem_size",
    "%total_smem_size", "%envreg1",     "%envreg2",
};

static special_register special_named(const char *name)
{
    special_register found = SPECIAL_THREAD;
    while (found < SPECIAL_UNKNOWN && strcmp(special_names[found], name) != 0)
        found++;
    return found;
}

static uint64_t literal_bits(const ptx_operand *operand, ptx_type type)
{
    union {
        uint64_t bits;
        float single;
        double full;
    } given = {(uint64_t)operand->value}, wanted = {0};
    if (type == PTX_PRED)
        return operand->value ? UINT32_MAX : 0;
    if (type == PTX_F32 && operand->kind != PTX_FLOAT32)
        wanted.single = operand->kind == PTX_FLOAT64 ? (float)given.full : (float)operand->value;
    else if (type == PTX_F64 && operand->kind != PTX_FLOAT64)
        wanted.full = operand->kind == PTX_FLOAT32 ? given.single : (double)operand->value;
    else
        wanted = given;
    return wanted.bits;
}

static slot read_special(decoder *self, const char *name, bool is_wide)
{
    if (!strcmp(name, "%clock") || !strcmp(name, "%clock64") || !strcmp(name, "%globaltimer") ||
        !strcmp(name, "%globaltimer_lo")) {
        slot now = new_slot(self, true);
        emit(self, (op){.kind = OP_CLOCK, .out = {now}});
        return now;
    }
    if (!strcmp(name, "%reserved_smem_offset_1"))
        return shared_slot(self, SHARED_RESERVED, is_wide);
    special_register which = special_named(name);
    if (which == SPECIAL_UNKNOWN)
        refuse(self, "the special register `%s`", name);
    return preset_slot(
        self, (preset){PRESET_SPECIAL, .value = self->refusal ? SPECIAL_LANE : which}, false);
}

static slot register_slot(decoder *self, const ptx_operand *operand)
{
    if (self->made->source->registers[operand->index].type == PTX_B128)
        refuse(self, "128-bit registers (the instruction `%s`)", self->instruction->spelling);
    return operand->index + 1;
}

static slot read_as_it_is(decoder *self, const ptx_operand *operand, ptx_type type)
{
    bool is_wide = ptx_type_size(type) == 8;
    switch (operand->kind) {
    case PTX_REGISTER:
        return register_slot(self, operand);
    case PTX_SPECIAL:
        return read_special(self, operand->name, is_wide);
    case PTX_INTEGER:
    case PTX_FLOAT32:
    case PTX_FLOAT64:
        return literal(self, literal_bits(operand, type), is_wide);
    case PTX_VARIABLE:
    case PTX_SYMBOL: {
        slot start = address_of(self, operand, is_wide);
        if (!operand->value)
            return start;
        slot sum = new_slot(self, is_wide);
        emit_alu(self, "add", NULL, is_wide ? PTX_S64 : PTX_S32, sum, start,
                 literal(self, (uint64_t)operand->value, is_wide));
        return sum;
    }
    default:
        refuse_instruction(self);
        return literal(self, 0, is_wide);
    }
}

slot read_operand(decoder *self, const ptx_operand *operand, ptx_type type)
{
    if (!operand)
        return self->carry;
    slot value = read_as_it_is(self, operand, type);
    bool is_wide = ptx_type_size(type) == 8;
    if (self->made->slots[value].is_wide != is_wide) {
        slot fitted = new_slot(self, is_wide);
        emit_move(self, fitted, value, PTX_U32);
        value = fitted;
    }
    if (operand->negated) {
        slot opposite = new_slot(self, false);
        emit_alu(self, "not", NULL, PTX_PRED, opposite, value, 0);
        value = opposite;
    }
    return value;
}

slot result_operand(decoder *self, const ptx_operand *operand, ptx_type type, bool indirectly)
{
    bool is_wide = ptx_type_size(type) == 8;
    if (operand && operand->kind != PTX_REGISTER) {
        if (operand->kind != PTX_SINK)
            refuse_instruction(self);
        return new_slot(self, is_wide);
    }
    slot target = operand ? register_slot(self, operand) : self->carry;
    if (!indirectly && self->made->slots[target].is_wide == is_wide)
        return target;
    slot value = new_slot(self, is_wide);
    self->pending[self->pending_count++] = (pending_result){value, target, type};
    return value;
}

void commit_results(decoder *self)
{
    for (size_t i = 0; i < self->pending_count; i++)
        emit_move(self, self->pending[i].target, self->pending[i].value, self->pending[i].type);
    self->pending_count = 0;
}
