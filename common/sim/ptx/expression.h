/** @file
 *  Constant expressions, which follow C's precedence and are evaluated in 64 bits. */
#pragma once

#include "sim/ptx/lexer.h"

typedef struct ptx_constant {
    ptx_token_kind kind; /**< One of the four kinds of number. */
    uint64_t bits;       /**< As a token holds them. */
} ptx_constant;

ptx_constant parse_constant(ptx_lexer *in);
int64_t parse_integer(ptx_lexer *in);
/** Parses the "+ 4" or "- 4" that may follow a name; 0 if there is none. */
int64_t parse_offset(ptx_lexer *in);
bool constant_is_float(ptx_constant value);
/** The value as TOKEN_FLOAT32 or TOKEN_FLOAT64. */
ptx_constant constant_to_float(ptx_constant value, ptx_token_kind kind);
