#include "sim/code/decode/collective.h"

#include "base/text.h"
#include "sim/code/decode/operands.h"

static void decode_barrier(decoder *self)
{
    const ptx_instruction *instruction = self->instruction;
    bool reduces = ptx_has(instruction, "red");
    size_t least = reduces ? 3 : 1;
    if (!expect_modifiers(self, "cta sync arrive red popc and or aligned") ||
        !expect_operands(self, least, least + 1))
        return;
    const ptx_operand *operands = instruction->operands + reduces;
    op made = {.kind = OP_BARRIER,
               .is_aligned =
                   !strcmp(instruction->opcode, "bar") || ptx_has(instruction, "aligned")};
    made.mode = ptx_has(instruction, "arrive") ? BARRIER_ARRIVE
                : ptx_has(instruction, "popc") ? BARRIER_COUNT
                : ptx_has(instruction, "and")  ? BARRIER_AND
                : ptx_has(instruction, "or")   ? BARRIER_OR
                                               : BARRIER_SYNC;
    made.in[0] = read_operand(self, &operands[0], PTX_U32);
    if (instruction->operand_count > least)
        made.in[1] = read_operand(self, &operands[1], PTX_U32);
    if (reduces) {
        made.in[2] =
            read_operand(self, &instruction->operands[instruction->operand_count - 1], PTX_PRED);
        made.out[0] = result_operand(self, &instruction->operands[0], instruction->types[0], false);
    }
    emit(self, made);
}

/** The warp-wide instructions that have a result: `d, sources..., members`. */
static const struct warp_form {
    const char *opcode, *modifier;
    warp_mode mode;
    size_t source_count;
    ptx_type result;
} warp_forms[] = {
    {"shfl", "up", WARP_SHUFFLE_UP, 3, PTX_B32},
    {"shfl", "down", WARP_SHUFFLE_DOWN, 3, PTX_B32},
    {"shfl", "bfly", WARP_SHUFFLE_XOR, 3, PTX_B32},
    {"shfl", "idx", WARP_SHUFFLE_INDEX, 3, PTX_B32},
    {"vote", "all", WARP_VOTE_ALL, 1, PTX_PRED},
    {"vote", "any", WARP_VOTE_ANY, 1, PTX_PRED},
    {"vote", "uni", WARP_VOTE_UNIFORM, 1, PTX_PRED},
    {"vote", "ballot", WARP_BALLOT, 1, PTX_B32},
    {"match", "any", WARP_MATCH_ANY, 1, PTX_B32},
    {"match", "all", WARP_MATCH_ALL, 1, PTX_B32},
    {"redux", "sync", WARP_REDUCE, 1, PTX_B32},
};

/** `redux` combines values as the atomic of the same name does. */
static alu_atomic_function *reduction_of(const ptx_instruction *instruction)
{
    ptx_instruction atomic = *instruction;
    const char *operation = instruction->modifiers[instruction->modifier_count - 1];
    atomic.opcode = "red";
    atomic.modifiers = &operation;
    atomic.modifier_count = 1;
    return instruction->modifier_count == 2 && instruction->types[0] != PTX_F32
               ? alu_atomic(&atomic)
               : NULL;
}

static void decode_warp_form(decoder *self, const struct warp_form *form)
{
    const ptx_instruction *instruction = self->instruction;
    const ptx_operand *operands = instruction->operands;
    if (!expect_operands(self, form->source_count + 2, form->source_count + 2))
        return;
    op made = {.kind = OP_WARP, .mode = form->mode};
    if (form->mode == WARP_REDUCE && !(made.update = reduction_of(instruction)))
        refuse_instruction(self);
    made.in[0] = read_operand(self, &operands[form->source_count + 1], PTX_B32);
    for (size_t i = 1; i <= form->source_count; i++)
        made.in[i] = read_operand(self, &operands[i],
                                  !strcmp(form->opcode, "vote") ? PTX_PRED : instruction->types[0]);
    bool is_pair = operands[0].kind == PTX_PAIR;
    made.out[0] =
        result_operand(self, is_pair ? &operands[0].items[0] : &operands[0], form->result, false);
    if (is_pair)
        made.out[1] = result_operand(self, &operands[0].items[1], PTX_PRED, false);
    emit(self, made);
}

bool decode_collective(decoder *self)
{
    const ptx_instruction *instruction = self->instruction;
    if (!strcmp(instruction->spelling, "bar.warp.sync")) {
        if (expect_operands(self, 1, 1))
            emit(self, (op){.kind = OP_WARP,
                            .mode = WARP_SYNC,
                            .in = {read_operand(self, instruction->operands, PTX_B32)}});
        return true;
    }
    if (!strcmp(instruction->opcode, "bar") || !strcmp(instruction->opcode, "barrier")) {
        decode_barrier(self);
        return true;
    }
    if (!strcmp(instruction->opcode, "activemask")) {
        if (expect_operands(self, 1, 1))
            emit(self, (op){.kind = OP_ACTIVE_MASK,
                            .out = {result_operand(self, instruction->operands, PTX_B32, false)}});
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(warp_forms); i++) {
        if (!strcmp(instruction->opcode, warp_forms[i].opcode) &&
            ptx_has(instruction, warp_forms[i].modifier)) {
            decode_warp_form(self, &warp_forms[i]);
            return true;
        }
    }
    return false;
}
