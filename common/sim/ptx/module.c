#include "base/text.h"
#include "sim/ptx/dwarf_names.h"
#include "sim/ptx/parser.h"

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
    ptx_module *module = allocate(1, sizeof *module);
    module->arena = allocate(1, sizeof *module->arena);
    ptx_parser parser = {
        .in = lexer_start(text, length),
        .module = module,
        .scope = {.names.record_size = sizeof(ptx_name), .module_arena = module->arena},
        .lines = lines_start(module->arena),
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
