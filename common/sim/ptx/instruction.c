#include "base/text.h"
#include "sim/ptx/parser.h"

#include <string.h>

enum { MAX_SPELLING = 256, MAX_OPERANDS = 32 };

bool ptx_has(const ptx_instruction *instruction, const char *modifier)
{
    for (size_t i = 0; i < instruction->modifier_count; i++)
        if (strcmp(instruction->modifiers[i], modifier) == 0)
            return true;
    return false;
}

/** Splits a spelling into its opcode, types and modifiers. */
static ptx_instruction analyse_spelling(ptx_parser *self, const char *text, size_t length)
{
    ptx_instruction model = {.spelling = arena_copy(self->module->arena, text, length)};
    const char *rest = strchrnul(model.spelling, '.');
    model.opcode = scope_name(&self->scope, model.spelling, (size_t)(rest - model.spelling))->text;
    size_t type_count = 0;
    while (*rest) {
        ptx_token part = {.start = rest, .length = 1 + strcspn(rest + 1, ".")};
        rest += part.length;
        if (type_named(part) == PTX_NO_TYPE)
            APPEND(model.modifiers, model.modifier_count,
                   scope_name(&self->scope, part.start + 1, part.length - 1)->text);
        else if (type_count < PTX_MAX_TYPES)
            model.types[type_count++] = type_named(part);
    }
    arena_adopt(self->module->arena, model.modifiers);
    return model;
}

/** An instruction without operands. Equal spellings share their strings. */
static ptx_instruction parse_mnemonic(ptx_parser *self)
{
    ptx_lexer *in = &self->in;
    char text[MAX_SPELLING];
    size_t length = 0;
    for (ptx_token part = lexer_expect_kind(in, TOKEN_WORD, "an instruction");;
         part = lexer_take(in)) {
        if (part.length > sizeof text - length) {
            lexer_fail(in, part, "the instruction's name is too long");
            break;
        }
        memcpy(text + length, part.start, part.length);
        length += part.length;
        if (in->token.kind != TOKEN_DOTTED)
            break;
    }
    ptx_instruction *model = table_record(&self->mnemonics, text, length);
    if (!model->spelling)
        *model = analyse_spelling(self, text, length);
    return *model;
}

static const ptx_operand *parse_guard(ptx_parser *self)
{
    if (!lexer_accept(&self->in, "@"))
        return NULL;
    ptx_token start = self->in.token;
    ptx_operand guard = parse_operand(self, "");
    if (guard.kind != PTX_REGISTER)
        lexer_fail(&self->in, start, "expected a predicate register");
    return arena_copy(self->module->arena, &guard, sizeof guard);
}

static void parse_operands(ptx_parser *self, ptx_instruction *instruction)
{
    ptx_lexer *in = &self->in;
    ptx_operand operands[MAX_OPERANDS];
    ptx_token starts[MAX_OPERANDS];
    size_t count = 0;
    if (!token_is(in->token, ";")) {
        do {
            starts[count] = in->token;
            operands[count++] = parse_operand(self, instruction->opcode);
        } while (count < MAX_OPERANDS && lexer_accept(in, ","));
    }
    lexer_expect(in, ";");

    instruction->operands = arena_copy(self->module->arena, operands, count * sizeof *operands);
    instruction->operand_count = count;
    for (size_t i = 0; i < count; i++)
        if (operands[i].kind == PTX_LABEL)
            scope_use_label(&self->scope, &instruction->operands[i], starts[i]);
}

void parse_instruction(ptx_parser *self)
{
    const ptx_operand *guard = parse_guard(self);
    ptx_instruction instruction = parse_mnemonic(self);
    instruction.guard = guard;
    instruction.position = lines_pending(&self->lines);
    parse_operands(self, &instruction);
    APPEND(self->function.instructions, self->function.instruction_count, instruction);
}
