#include "sim/ptx/variables.h"

#include "sim/ptx/demangle.h"
#include "sim/ptx/expression.h"

enum { MAX_INITIAL_MEGABYTES = 256 };

/** The shape of a variable, as its initialiser needs it. */
typedef struct ptx_shape {
    /** Bytes in the whole variable (0 if it is open), in a row, and so on down to an element. */
    uint64_t sizes[10];
    unsigned rank; /**< Levels of braces; a vector adds one. */
} ptx_shape;

typedef struct initialiser {
    ptx_parser *parser;
    ptx_variable *variable;
    const ptx_shape *shape;
    ptx_bytes image;
} initialiser;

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
    ptx_token symbol = in->token;
    relocation.symbol = parse_word(self->parser, "a name")->text;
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
    if (token_is_name(in->token))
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
    if (token_is_name(first))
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

/** What follows the `=` of a variable. */
static void parse_initialiser(ptx_parser *self, ptx_variable *variable, const ptx_shape *shape)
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

/** Far more than any device holds, and small enough that sums of sizes cannot wrap. */
#define MAX_VARIABLE_SIZE (UINT64_C(1) << 48)

typedef struct specifiers {
    bool is_register;
    uint32_t width;     // Elements of a vector, else 1.
    ptx_variable model; // Everything but the name, size and initial value.
} specifiers;

ptx_linkage parse_linkage(ptx_parser *self)
{
    ptx_lexer *in = &self->in;
    ptx_linkage linkage = {0};
    for (;;) {
        if (lexer_accept(in, ".extern"))
            linkage.is_extern = true;
        else if (lexer_accept(in, ".visible") || lexer_accept(in, ".weak") ||
                 lexer_accept(in, ".common"))
            linkage.is_visible = true;
        else
            return linkage;
    }
}

bool parse_attribute(ptx_parser *self)
{
    ptx_lexer *in = &self->in;
    if (!lexer_accept(in, ".attribute"))
        return false;
    bool is_managed = false;
    lexer_expect(in, "(");
    do {
        is_managed |= token_is(lexer_expect_kind(in, TOKEN_DOTTED, "an attribute"), ".managed");
        if (lexer_accept(in, "("))
            while (lexer_before(in, ")"))
                lexer_take(in);
    } while (lexer_accept(in, ","));
    lexer_expect(in, ")");
    return is_managed;
}

/** Takes a state space other than the registers, or returns PTX_GENERIC. */
static ptx_space accept_space(ptx_lexer *in)
{
    static const char *const spellings[] = {
        [PTX_GLOBAL] = ".global", [PTX_SHARED] = ".shared", [PTX_LOCAL] = ".local",
        [PTX_CONST] = ".const",   [PTX_PARAM] = ".param",
    };
    for (size_t space = PTX_GLOBAL; space < COUNT_OF(spellings); space++)
        if (lexer_accept(in, spellings[space]))
            return (ptx_space)space;
    return PTX_GENERIC;
}

static uint32_t parse_alignment(ptx_lexer *in)
{
    ptx_token at = in->token;
    uint32_t alignment = lexer_expect_count(in);
    if (__builtin_popcount(alignment) != 1)
        lexer_fail(in, at, "an alignment must be a power of two");
    return alignment;
}

static void parse_qualifier(ptx_parser *self, specifiers *given)
{
    ptx_lexer *in = &self->in;
    ptx_token token = in->token;
    if (token_is(token, ".attribute")) {
        given->model.is_managed |= parse_attribute(self);
        return;
    }
    lexer_take(in);
    if (token_is(token, ".align")) {
        given->model.alignment = parse_alignment(in);
    } else if (token_is(token, ".v2") || token_is(token, ".v4") || token_is(token, ".v8")) {
        given->width = (uint32_t)(token.start[2] - '0');
    } else if (token_is(token, ".ptr")) {
        // These describe what the parameter points to, not the parameter.
        accept_space(in);
        if (lexer_accept(in, ".align"))
            parse_alignment(in);
    } else if (type_named(token) != PTX_NO_TYPE) {
        given->model.type = type_named(token);
    } else {
        lexer_fail(in, token, "`%.*s` is not supported in a declaration", (int)token.length,
                   token.start);
    }
}

static specifiers parse_specifiers(ptx_parser *self)
{
    ptx_lexer *in = &self->in;
    specifiers given = {.is_register = lexer_accept(in, ".reg"), .width = 1};
    if (!given.is_register) {
        given.model.space = accept_space(in);
        if (given.model.space == PTX_GENERIC && in->token.kind == TOKEN_DOTTED)
            lexer_fail(in, in->token, "the directive `%.*s` is not supported here",
                       (int)in->token.length, in->token.start);
        else if (given.model.space == PTX_GENERIC)
            lexer_fail(in, in->token, "expected a declaration");
    }
    while (in->token.kind == TOKEN_DOTTED)
        parse_qualifier(self, &given);
    if (given.model.type == PTX_NO_TYPE)
        lexer_fail(in, in->token, "expected a type");
    if (!given.model.alignment)
        given.model.alignment = given.width * ptx_type_size(given.model.type);
    return given;
}

static ptx_shape parse_dimensions(ptx_lexer *in, const specifiers *given)
{
    ptx_shape shape = {0};
    while (lexer_accept(in, "[")) {
        if (shape.rank + 2 == COUNT_OF(shape.sizes)) {
            lexer_fail(in, in->token, "an array of so many dimensions is not supported");
            break;
        }
        bool is_open = shape.rank == 0 && token_is(in->token, "]");
        shape.sizes[shape.rank++] = is_open ? 0 : (uint64_t)parse_integer(in);
        lexer_expect(in, "]");
    }
    if (given->width > 1)
        shape.sizes[shape.rank++] = given->width;
    shape.sizes[shape.rank] = ptx_type_size(given->model.type);
    for (unsigned level = shape.rank; level-- > 0;) {
        uint64_t *size = &shape.sizes[level];
        if (__builtin_mul_overflow(size[0], size[1], size) || *size > MAX_VARIABLE_SIZE)
            lexer_fail(in, in->token, "the array is too large");
    }
    return shape;
}

/** A definition takes the place of an `.extern` declaration, whichever comes first. */
static void add_to_module(ptx_parser *self, ptx_name *name, const ptx_variable *variable)
{
    ptx_module *module = self->module;
    if (!name->variable_number) {
        APPEND(module->variables, module->variable_count, *variable);
        name->variable_number = module->variable_count;
    } else if (!variable->is_extern) {
        module->variables[name->variable_number - 1] = *variable;
    }
}

static void add_to_function(ptx_parser *self, ptx_token name, const ptx_variable *variable)
{
    ptx_function *function = &self->function;
    ptx_binding declared = {.kind = BOUND_VARIABLE, .index = (uint32_t)function->variable_count};
    scope_declare(&self->scope, &self->in, name, declared);
    APPEND(function->variables, function->variable_count, *variable);
}

static void parse_variable(ptx_parser *self, const specifiers *given)
{
    ptx_token token = lexer_expect_kind(&self->in, TOKEN_WORD, "a name");
    ptx_name *name = scope_name(&self->scope, token.start, token.length);
    ptx_variable variable = given->model;
    variable.name = name->text;
    variable.is_array = token_is(self->in.token, "[");
    ptx_shape shape = parse_dimensions(&self->in, given);
    variable.size = shape.sizes[0];
    if (lexer_accept(&self->in, "="))
        parse_initialiser(self, &variable, &shape);
    if (variable.space != PTX_PARAM)
        variable.source.name = arena_adopt(self->module->arena, demangle_variable(name->text));

    if (self->scope.depth == 0)
        add_to_module(self, name, &variable);
    else
        add_to_function(self, token, &variable);
}

static void parse_register(ptx_parser *self, const specifiers *given)
{
    ptx_lexer *in = &self->in;
    ptx_token name = lexer_expect_kind(in, TOKEN_WORD, "a name");
    ptx_binding declared = {
        .kind = BOUND_REGISTER, .type = given->model.type, .width = given->width};
    if (lexer_accept(in, "<")) {
        declared.kind = BOUND_RANGE;
        declared.count = lexer_expect_count(in);
        lexer_expect(in, ">");
    }
    if (self->scope.depth == 0)
        lexer_fail(in, name, "a `.reg` variable outside a function is not supported");
    else
        scope_declare(&self->scope, in, name, declared);
}

void parse_variables(ptx_parser *self, ptx_linkage linkage)
{
    specifiers given = parse_specifiers(self);
    given.model.is_extern = linkage.is_extern;
    given.model.is_visible = linkage.is_visible;
    do {
        if (given.is_register)
            parse_register(self, &given);
        else
            parse_variable(self, &given);
    } while (lexer_accept(&self->in, ","));
    lexer_expect(&self->in, ";");
}

void parse_parameter(ptx_parser *self)
{
    ptx_lexer *in = &self->in;
    if (token_is(in->token, ".reg"))
        lexer_fail(in, in->token, "a function parameter declared with `.reg` is not supported");
    else if (!token_is(in->token, ".param"))
        lexer_fail(in, in->token, "expected `.param`");
    specifiers given = parse_specifiers(self);
    parse_variable(self, &given);
}
