/** @file
 *  PTX text as tokens, and the first error in it.
 *
 *  After an error every token is TOKEN_END, so the parser unwinds without testing each call. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum ptx_token_kind {
    TOKEN_END,
    TOKEN_WORD,     /**< `add`, `%r5`, `$L__BB0_1`, `_`. */
    TOKEN_DOTTED,   /**< `.reg`, `.2d`, `.shared::cta`. */
    TOKEN_SIGNED,   /**< An integer. */
    TOKEN_UNSIGNED, /**< An integer with a `U`, or too large to be signed. */
    TOKEN_FLOAT32,  /**< `0f3F800000`. */
    TOKEN_FLOAT64,  /**< `0d3FF0000000000000`, `1.5`. */
    TOKEN_STRING,   /**< With its quotes and escapes. */
    TOKEN_MARK,     /**< Punctuation or an operator. */
} ptx_token_kind;

typedef struct ptx_token {
    ptx_token_kind kind;
    const char *start;
    size_t length;
    uint64_t bits; /**< A number's value. */
} ptx_token;

typedef struct ptx_lexer {
    const char *text, *end;
    ptx_token token; /**< The next token to be taken. */
    char *error;     /**< The first error, or NULL; the lexer's owner frees it. */
    unsigned depth;  /**< How many nested constructs are open. */
} ptx_lexer;

/** Starts at the first token. A zero byte ends the text early. */
ptx_lexer lexer_start(const char *text, size_t length);
ptx_token lexer_take(ptx_lexer *self);
/** The token after the next one. */
ptx_token lexer_peek(const ptx_lexer *self);

static inline bool token_is(ptx_token token, const char *spelling)
{
    size_t i = 0;
    while (i < token.length && token.start[i] == spelling[i])
        i++;
    return i == token.length && !spelling[i];
}

/** Whether a token names something, as every word does but the constant `WARP_SZ`. */
static inline bool token_is_name(ptx_token token)
{
    return token.kind == TOKEN_WORD && !token_is(token, "WARP_SZ");
}

/** Takes the next token if it is spelt so. */
bool lexer_accept(ptx_lexer *self, const char *spelling);
/** Takes the next token, which must be spelt so. */
void lexer_expect(ptx_lexer *self, const char *spelling);
/** Takes the next token, which must be of that kind; `what` names it in the error. */
ptx_token lexer_expect_kind(ptx_lexer *self, ptx_token_kind kind, const char *what);
/** Takes the next token, which must be an integer that fits 32 bits. */
uint32_t lexer_expect_count(ptx_lexer *self);
/** Whether more comes before `closer`, which is taken when it is reached. */
bool lexer_before(ptx_lexer *self, const char *closer);

/** Counts a nested construct in `depth`, for the caller to count out again. Fails, without
 *  counting it, if they lie so deep as to endanger the stack. */
bool lexer_descend(ptx_lexer *self);

/** Records an error at a token, unless there is one already, and ends the text. */
void lexer_fail(ptx_lexer *self, ptx_token at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
