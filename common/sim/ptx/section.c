#include "base/text.h"
#include "sim/ptx/expression.h"
#include "sim/ptx/parser.h"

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

void parse_section(ptx_parser *self)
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
