#include "base/text.h"
#include "sim/ptx/expression.h"
#include "sim/ptx/parser.h"

enum { MAX_INITIAL_MEGABYTES = 256 };

/** An initialiser being read. */
typedef struct initialiser {
    ptx_parser *parser;
    ptx_variable *variable;
    const ptx_shape *shape;
    ptx_bytes image;
} initialiser;

void bytes_append(ptx_bytes *self, uint64_t value, unsigned size)
{
    for (unsigned i = 0; i < size; i++, value >>= 8)
        APPEND(self->bytes, self->size, (uint8_t)value);
}

static bool starts_address(ptx_token token)
{
    return token.kind == TOKEN_WORD && !token_is(token, "WARP_SZ");
}

/** `symbol`, `symbol + 4` or `generic(symbol) + 4`. */
static void parse_address(initialiser *self, int byte)
{
    ptx_lexer *in = &self->parser->in;
    ptx_relocation relocation = {.offset = self->image.size, .byte = byte};
    relocation.generic = token_is(in->token, "generic") && token_is(lexer_peek(in), "(");
    if (relocation.generic) {
        lexer_take(in);
        lexer_take(in);
    }
    ptx_token symbol = lexer_expect_kind(in, TOKEN_WORD, "a name");
    relocation.symbol = scope_name(&self->parser->scope, symbol.start, symbol.length)->text;
    if (relocation.generic)
        lexer_expect(in, ")");
    relocation.addend = parse_offset(in);
    if (byte < 0 && ptx_type_size(self->variable->type) != sizeof(uint64_t))
        lexer_fail(in, symbol, "an address that is not 64 bits wide is not supported");
    APPEND(self->variable->relocations, self->variable->relocation_count, relocation);
}

/** The rest of `0xFF00(value)`, after the parenthesis. */
static uint64_t parse_masked(initialiser *self, ptx_token mask)
{
    ptx_lexer *in = &self->parser->in;
    int shift = mask.bits ? __builtin_ctzll(mask.bits) : 0;
    if (shift % 8 != 0 || mask.bits >> shift != UINT8_MAX)
        lexer_fail(in, mask, "a mask must select one byte");
    uint64_t value = 0;
    if (starts_address(in->token))
        parse_address(self, shift / 8);
    else
        value = ((uint64_t)parse_integer(in) & mask.bits) >> shift;
    lexer_expect(in, ")");
    return value;
}

static void parse_element(initialiser *self)
{
    ptx_lexer *in = &self->parser->in;
    ptx_type type = self->variable->type;
    ptx_token first = in->token;
    ptx_constant value = {TOKEN_SIGNED, 0};
    if (starts_address(first))
        parse_address(self, -1);
    else
        value = parse_constant(in);
    if (lexer_accept(in, "("))
        value.bits = parse_masked(self, first);

    unsigned size = ptx_type_size(type);
    if (type == PTX_F32 || type == PTX_F64 || constant_is_float(value)) {
        if (size < sizeof(float))
            lexer_fail(in, first, "a floating-point value of this size is not supported");
        value = constant_to_float(value, size == sizeof(float) ? TOKEN_FLOAT32 : TOKEN_FLOAT64);
    }
    bytes_append(&self->image, value.bits, size);
}

/** Adds zeros up to `offset`, where a value of `size` bytes is about to go. */
static void move_to(initialiser *self, uint64_t offset, uint64_t size)
{
    ptx_lexer *in = &self->parser->in;
    if (self->parser->initial_bytes + offset + size > (uint64_t)MAX_INITIAL_MEGABYTES << 20)
        lexer_fail(in, in->token, "more than %d MB of initial values are not supported",
                   MAX_INITIAL_MEGABYTES);
    while (!in->error && self->image.size < offset)
        bytes_append(&self->image, 0, 1);
}

/** The value of the part at `offset` that is `level` braces deep. Returns where its items end. */
static uint64_t parse_level(initialiser *self, unsigned level, uint64_t offset)
{
    ptx_lexer *in = &self->parser->in;
    const uint64_t *sizes = &self->shape->sizes[level];
    if (level == self->shape->rank) {
        move_to(self, offset, sizes[0]);
        parse_element(self);
        return offset + sizes[0];
    }
    bool is_open = level == 0 && sizes[0] == 0;
    uint64_t used = 0;
    lexer_expect(in, "{");
    for (bool is_first = true; lexer_before(in, "}"); is_first = false) {
        if (!is_first)
            lexer_expect(in, ",");
        if (!is_open && used == sizes[0])
            lexer_fail(in, in->token, "there are more values than elements");
        parse_level(self, level + 1, offset + used);
        used += sizes[1];
    }
    return offset + used;
}

void parse_initialiser(ptx_parser *self, ptx_variable *variable, const ptx_shape *shape)
{
    if (variable->type == PTX_OPAQUE) {
        // A sampler's settings mean nothing here: the instructions that use one are refused.
        lexer_expect(&self->in, "{");
        while (lexer_before(&self->in, "}"))
            lexer_take(&self->in);
        return;
    }
    initialiser state = {.parser = self, .variable = variable, .shape = shape};
    uint64_t end = parse_level(&state, 0, 0);
    if (variable->size == 0)
        variable->size = end;
    variable->initial = arena_adopt(self->module->arena, state.image.bytes);
    variable->initial_size = state.image.size;
    arena_adopt(self->module->arena, variable->relocations);
    self->initial_bytes += state.image.size;
}
