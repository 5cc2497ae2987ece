/** @file
 *  The state of one parse, which descends the grammar: module.c, then variables.c and
 *  instruction.c. Each function is named after the rule that it reads. */
#pragma once

#include "base/text.h"
#include "sim/ptx/lines.h"
#include "sim/ptx/scope.h"

typedef struct ptx_bytes {
    uint8_t *bytes; /**< From grow(). */
    size_t size;
} ptx_bytes;

/** The DWARF sections. A symbol's address is its number in `symbols`, from 1, times 2^32. */
typedef struct ptx_sections {
    ptx_bytes info, abbreviations, locations;
    ptx_name **symbols; /**< The labels and variables whose addresses they hold. */
    size_t symbol_count;
} ptx_sections;

/** `.alias other, function;` */
typedef struct ptx_alias {
    const ptx_name *other, *function;
} ptx_alias;

typedef struct ptx_parser {
    ptx_lexer in;
    ptx_module *module;
    ptx_function function; /**< The function being read. */
    ptx_scope scope;
    ptx_lines lines;
    ptx_sections sections;
    ptx_alias *aliases;
    size_t alias_count;
    hash_table mnemonics;   /**< Instructions without operands, by spelling. */
    uint64_t initial_bytes; /**< In all initialisers so far. */
} ptx_parser;

/** The type that a token such as `.f32` names, or PTX_NO_TYPE. */
static inline ptx_type type_named(ptx_token token)
{
    if (token.length < 2 || token.start[0] != '.')
        return PTX_NO_TYPE;
    ptx_token name = {.start = token.start + 1, .length = token.length - 1};
    for (ptx_type type = PTX_PRED; type <= PTX_OPAQUE; type++)
        if (token_is(name, ptx_type_name(type)))
            return type;
    return token_is(name, "samplerref") || token_is(name, "surfref") ? PTX_OPAQUE : PTX_NO_TYPE;
}

/** Takes a word; `what` names it in the error. */
static inline ptx_name *parse_word(ptx_parser *self, const char *what)
{
    ptx_token token = lexer_expect_kind(&self->in, TOKEN_WORD, what);
    return scope_name(&self->scope, token.start, token.length);
}

/** Appends the low `size` bytes of a value, lowest first. */
static inline void bytes_append(ptx_bytes *self, uint64_t value, unsigned size)
{
    for (unsigned i = 0; i < size; i++, value >>= 8)
        APPEND(self->bytes, self->size, (uint8_t)value);
}
