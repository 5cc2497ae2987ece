#include "sim/ptx/module.h"

#include "sim/ptx/dwarf_names.h"
#include "sim/ptx/expression.h"
#include "sim/ptx/function.h"

#include <stdlib.h>
#include <string.h>

/** `.alias other, function;` */
typedef struct alias {
    const ptx_name *other;
    const ptx_name *function;
} alias;

typedef struct alias_list {
    alias *items;
    size_t count;
} alias_list;

static const ptx_name *parse_word(ptx_parser *self, const char *what)
{
    ptx_token token = lexer_expect_kind(&self->in, TOKEN_WORD, what);
    return scope_name(&self->scope, token.start, token.length);
}

static void parse_target(ptx_parser *self)
{
    do {
        const char *word = parse_word(self, "a target")->text;
        if (strncmp(word, "sm_", 3) == 0)
            self->module->target = (unsigned)strtoul(word + 3, NULL, 10);
        self->module->is_debug |= strcmp(word, "debug") == 0;
    } while (lexer_accept(&self->in, ","));
}

static void parse_header(ptx_parser *self)
{
    ptx_lexer *in = &self->in;
    lexer_expect(in, ".version");
    lexer_expect_kind(in, TOKEN_FLOAT64, "a version");
    lexer_expect(in, ".target");
    parse_target(self);
    if (lexer_accept(in, ".address_size") && !lexer_accept(in, "64"))
        lexer_fail(in, in->token, "only 64-bit addresses are supported");
}

static void parse_alias(ptx_parser *self, alias_list *aliases)
{
    alias given = {.other = parse_word(self, "a function")};
    lexer_expect(&self->in, ",");
    given.function = parse_word(self, "a function");
    lexer_expect(&self->in, ";");
    APPEND(aliases->items, aliases->count, given);
}

static ptx_bytes *section_named(ptx_sections *sections, ptx_token name)
{
    if (token_is(name, ".debug_info"))
        return &sections->info;
    if (token_is(name, ".debug_abbrev"))
        return &sections->abbreviations;
    return token_is(name, ".debug_loc") ? &sections->locations : NULL;
}

/** A number, a section's start or a symbol's address, the last two with an offset. */
static uint64_t parse_datum(ptx_parser *self)
{
    ptx_lexer *in = &self->in;
    if (in->token.kind != TOKEN_WORD && in->token.kind != TOKEN_DOTTED)
        return (uint64_t)parse_integer(in);
    ptx_token token = lexer_take(in);
    if (token_is(in->token, "-") && lexer_peek(in).kind == TOKEN_WORD) {
        // The distance between two labels: only sections that we do not read depend on it.
        lexer_take(in);
        lexer_take(in);
        return 0;
    }
    uint64_t offset = (uint32_t)parse_offset(in);
    if (token.kind == TOKEN_DOTTED)
        return offset;
    ptx_sections *sections = &self->sections;
    APPEND(sections->symbols, sections->symbol_count,
           scope_name(&self->scope, token.start, token.length));
    return (uint64_t)sections->symbol_count << 32 | offset;
}

static void parse_data(ptx_parser *self, ptx_bytes *kept)
{
    ptx_token directive = lexer_take(&self->in);
    unsigned size = ptx_type_size(type_named(directive));
    if (size == 0)
        lexer_fail(&self->in, directive, "expected `.b8`, `.b16`, `.b32` or `.b64`");
    do {
        uint64_t value = parse_datum(self);
        if (kept)
            bytes_append(kept, value, size);
    } while (lexer_accept(&self->in, ","));
}

static void parse_section(ptx_parser *self)
{
    ptx_lexer *in = &self->in;
    ptx_bytes *kept =
        section_named(&self->sections, lexer_expect_kind(in, TOKEN_DOTTED, "a section's name"));
    lexer_expect(in, "{");
    while (lexer_before(in, "}")) {
        if (in->token.kind == TOKEN_WORD) {
            lexer_take(in);
            lexer_expect(in, ":");
        } else {
            parse_data(self, kept);
        }
    }
}

static void parse_declaration(ptx_parser *self)
{
    ptx_linkage linkage = parse_linkage(self);
    if (token_is(self->in.token, ".entry") || token_is(self->in.token, ".func"))
        parse_function(self, linkage);
    else
        parse_variables(self, linkage);
}

static void parse_directive(ptx_parser *self, alias_list *aliases)
{
    ptx_lexer *in = &self->in;
    if (lexer_accept(in, ".file"))
        parse_file(&self->lines, in);
    else if (lexer_accept(in, ".loc"))
        parse_loc(&self->lines, in);
    else if (lexer_accept(in, ".section"))
        parse_section(self);
    else if (lexer_accept(in, ".pragma"))
        parse_pragma(self);
    else if (lexer_accept(in, ".alias"))
        parse_alias(self, aliases);
    else if (lexer_accept(in, ".target"))
        parse_target(self);
    else if (!lexer_accept(in, ";"))
        parse_declaration(self);
}

/** An alias is a second function with the same body. */
static void add_aliases(ptx_module *module, const alias_list *aliases)
{
    for (size_t i = 0; i < aliases->count; i++) {
        const alias *given = &aliases->items[i];
        if (!given->function->function_number)
            continue;
        ptx_function copy = module->functions[given->function->function_number - 1];
        copy.name = given->other->text;
        APPEND(module->functions, module->function_count, copy);
    }
}

static void parse_module(ptx_parser *self)
{
    alias_list aliases = {0};
    parse_header(self);
    while (self->in.token.kind != TOKEN_END)
        parse_directive(self, &aliases);
    if (!self->in.error) {
        lines_complete(&self->lines, self->module);
        dwarf_name_module(self);
        add_aliases(self->module, &aliases);
    }
    free(aliases.items);
}

static void parser_clear(ptx_parser *self)
{
    table_clear(&self->scope.names);
    table_clear(&self->mnemonics);
    lines_clear(&self->lines);
    free(self->sections.info.bytes);
    free(self->sections.abbreviations.bytes);
    free(self->sections.locations.bytes);
    free(self->sections.symbols);
}

ptx_module *ptx_parse(const char *text, size_t length, char **error)
{
    return ptx_parse_moved(text, length, NULL, error);
}

ptx_module *ptx_parse_moved(const char *text, size_t length, const char *moves, char **error)
{
    ptx_module *module = allocate(1, sizeof *module);
    module->arena = allocate(1, sizeof *module->arena);
    ptx_parser parser = {
        .in = lexer_start(text, length),
        .module = module,
        .scope = {.names.record_size = sizeof(ptx_name), .module_arena = module->arena},
        .lines = lines_start(module->arena, moves),
        .mnemonics.record_size = sizeof(ptx_instruction),
    };
    parse_module(&parser);
    parser_clear(&parser);
    *error = parser.in.error;
    if (!*error)
        return module;
    ptx_module_free(module);
    return NULL;
}

void ptx_module_free(ptx_module *module)
{
    if (!module)
        return;
    arena_clear(module->arena);
    free(module->arena);
    free(module->variables);
    free(module->functions);
    free(module);
}
