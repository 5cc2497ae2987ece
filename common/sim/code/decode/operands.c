#include "base/text.h"
#include "sim/code/address.h"
#include "sim/code/decode/decoder.h"
#include "sim/exec/special.h"

#include <search.h>
#include <string.h>

void refuse(decoder *self, const char *format, ...)
{
    if (self->refusal)
        return;
    va_list arguments;
    va_start(arguments, format);
    self->refusal = text_vformat(format, arguments);
    va_end(arguments);
}

void refuse_instruction(decoder *self)
{
    static const struct {
        const char *opcode, *feature;
    } features[] = {
        {"tex", "textures"},
        {"tld4", "textures"},
        {"txq", "textures"},
        {"suld", "surfaces"},
        {"sust", "surfaces"},
        {"sured", "surfaces"},
        {"suq", "surfaces"},
        {"wmma", "tensor cores"},
        {"mma", "tensor cores"},
        {"wgmma", "tensor cores"},
        {"ldmatrix", "tensor cores"},
        {"stmatrix", "tensor cores"},
        {"movmatrix", "tensor cores"},
        {"mbarrier", "asynchronous barriers"},
        {"mapa", "thread block clusters"},
    };
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (!strcmp(self->instruction->opcode, features[i].opcode))
            refuse(self, "%s (the instruction `%s`)", features[i].feature,
                   self->instruction->spelling);
    refuse(self, "the instruction `%s`", self->instruction->spelling);
}

bool expect_operands(decoder *self, size_t least, size_t most)
{
    size_t count = self->instruction->operand_count;
    if (count < least || count > most)
        refuse_instruction(self);
    return !self->refusal;
}

static bool is_listed(const char *modifier, const char *known)
{
    for (size_t length = 0; *known; known += length + (known[length] == ' ')) {
        length = strcspn(known, " ");
        if (!strncmp(modifier, known, length) && (!modifier[length] || known[length - 1] == ':'))
            return true;
    }
    return false;
}

bool expect_modifiers(decoder *self, const char *known)
{
    for (size_t i = 0; i < self->instruction->modifier_count; i++)
        if (!is_listed(self->instruction->modifiers[i], known))
            refuse_instruction(self);
    return !self->refusal;
}

void emit(decoder *self, op made)
{
    made.source = self->instruction;
    APPEND(self->made->ops, self->made->op_count, made);
}

slot new_slot(decoder *self, bool is_wide)
{
    APPEND(self->made->slots, self->made->slot_count, (slot_info){.is_wide = is_wide});
    return (slot)self->made->slot_count - 1;
}

static int compare_presets(const void *left, const void *right)
{
    const preset *a = left;
    const preset *b = right;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

slot preset_slot(decoder *self, preset value, bool is_wide)
{
    if (!value.size)
        value.size = is_wide ? 8 : 4;
    preset **seen = tfind(&value, &self->presets_seen, compare_presets);
    if (seen)
        return (*seen)->slot;
    value.slot = new_slot(self, is_wide);
    self->made->slots[value.slot].is_preset = true;
    APPEND(self->made->presets, self->made->preset_count, value);
    preset *key = allocate(1, sizeof *key);
    *key = value;
    tsearch(key, &self->presets_seen, compare_presets);
    return value.slot;
}

slot literal(decoder *self, uint64_t value, bool is_wide)
{
    return preset_slot(self, (preset){PRESET_LITERAL, .value = is_wide ? value : (uint32_t)value},
                       is_wide);
}

/** Plans an instruction that is not in the source, so that it gets the same vector code. */
static void emit_planned(decoder *self, ptx_instruction wanted, slot out, slot a, slot b)
{
    ptx_operand operands[3] = {{.index = 0}, {.index = 1}, {.index = 2}};
    const slot slots[3] = {out, a, b};
    wanted.spelling = wanted.opcode;
    wanted.operands = operands;
    alu_step steps[ALU_MAX_STEPS];
    if (alu_plan(&wanted, steps) != 1) {
        refuse_instruction(self);
        return;
    }
    op made = {.compute = steps[0].compute,
               .mode = steps[0].mode,
               .flow = (uint8_t)steps[0].flow,
               .out = {out},
               .size = self->made->slots[out].is_wide ? 8 : 4,
               .is_copy = !strcmp(wanted.opcode, "mov")};
    for (unsigned i = 0; i < steps[0].source_count; i++) {
        const ptx_operand *source = steps[0].sources[i].operand;
        made.in[i] = source->kind == PTX_REGISTER
                         ? slots[source->index]
                         : read_operand(self, source, steps[0].sources[i].type);
    }
    emit(self, made);
}

void emit_alu(decoder *self, const char *opcode, const char *modifier, ptx_type type, slot out,
              slot a, slot b)
{
    ptx_instruction wanted = {.opcode = opcode,
                              .modifiers = &modifier,
                              .modifier_count = modifier != NULL,
                              .types = {type},
                              .operand_count = b ? 3 : 2};
    emit_planned(self, wanted, out, a, b);
}

static bool is_signed(ptx_type type)
{
    return type >= PTX_S8 && type <= PTX_S64;
}

void emit_move(decoder *self, slot to, slot from, ptx_type type)
{
    static const ptx_type integers[2][9] = {{[1] = PTX_U8, [2] = PTX_U16, [4] = PTX_U32},
                                            {[1] = PTX_S8, [2] = PTX_S16, [4] = PTX_S32}};
    bool wide_to = self->made->slots[to].is_wide;
    bool wide_from = self->made->slots[from].is_wide;
    unsigned size = type == PTX_PRED ? 4 : ptx_type_size(type);
    if (wide_to == wide_from && size >= (wide_to ? 8U : 4U)) {
        emit_alu(self, "mov", NULL, wide_to ? PTX_B64 : PTX_B32, to, from, 0);
        return;
    }
    ptx_instruction wanted = {.opcode = "cvt", .types = {PTX_U32, PTX_U64}, .operand_count = 2};
    if (wide_from) {
        slot low = new_slot(self, false);
        emit_planned(self, wanted, low, from, 0);
        emit_move(self, to, low, size < 8 ? type : PTX_U32);
        return;
    }
    wanted.types[1] = integers[is_signed(type)][size && size < 4 ? size : 4];
    wanted.types[0] =
        is_signed(type) ? (wide_to ? PTX_S64 : PTX_S32) : (wide_to ? PTX_U64 : PTX_U32);
    emit_planned(self, wanted, to, from, 0);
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
