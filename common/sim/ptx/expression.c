#include "sim/ptx/expression.h"

#include "base/text.h"

#include <string.h>

enum { THREADS_IN_WARP = 32 };

/** The precedences of the binary operators, from the loosest. */
typedef enum level { EITHER, BOTH, OR, XOR, AND, EQUALITY, ORDER, SHIFT, SUM, PRODUCT } level;

typedef struct operation {
    const char *spelling;
    level precedence;
} operation;

static const operation operations[] = {
    {"||", EITHER},   {"&&", BOTH}, {"|", OR},    {"^", XOR},     {"&", AND},     {"==", EQUALITY},
    {"!=", EQUALITY}, {"<", ORDER}, {">", ORDER}, {"<=", ORDER},  {">=", ORDER},  {"<<", SHIFT},
    {">>", SHIFT},    {"+", SUM},   {"-", SUM},   {"*", PRODUCT}, {"/", PRODUCT}, {"%", PRODUCT},
};

typedef union number {
    uint64_t bits;
    float as_float; // The low bits.
    double as_double;
} number;

bool constant_is_float(ptx_constant value)
{
    return value.kind == TOKEN_FLOAT32 || value.kind == TOKEN_FLOAT64;
}

static double to_double(ptx_constant value)
{
    switch (value.kind) {
    case TOKEN_FLOAT32:
        return (number){value.bits}.as_float;
    case TOKEN_FLOAT64:
        return (number){value.bits}.as_double;
    case TOKEN_UNSIGNED:
        return (double)value.bits;
    default:
        return (double)(int64_t)value.bits;
    }
}

static ptx_constant from_double(double value)
{
    return (ptx_constant){TOKEN_FLOAT64, (number){.as_double = value}.bits};
}

static ptx_constant from_truth(bool truth)
{
    return (ptx_constant){TOKEN_SIGNED, truth};
}

ptx_constant constant_to_float(ptx_constant value, ptx_token_kind kind)
{
    if (value.kind == kind)
        return value;
    if (kind == TOKEN_FLOAT64)
        return from_double(to_double(value));
    return (ptx_constant){TOKEN_FLOAT32,
                          (uint32_t)(number){.as_float = (float)to_double(value)}.bits};
}

/** `relation` is the one of "<", "=" and ">" that holds, or "?" beside a NaN. */
static ptx_constant compare(operation how, const char *relation)
{
    bool is_spelt = strstr(how.spelling, relation);
    return from_truth(how.spelling[0] == '!' ? !is_spelt : is_spelt);
}

static bool fold_floats(operation how, double a, double b, ptx_constant *result)
{
    char sign = how.spelling[0];
    if (how.precedence == EQUALITY || how.precedence == ORDER)
        *result = compare(how, a < b ? "<" : a > b ? ">" : a == b ? "=" : "?");
    else if (sign == '+' || sign == '-')
        *result = from_double(sign == '+' ? a + b : a - b);
    else if (sign == '*' || sign == '/')
        *result = from_double(sign == '*' ? a * b : a / b);
    else
        return false;
    return true;
}

static uint64_t fold_bits(char sign, uint64_t a, uint64_t b, bool is_signed)
{
    switch (sign) {
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '&':
        return a & b;
    case '<':
        return a << (b & 63);
    case '>':
        return is_signed ? (uint64_t)((int64_t)a >> (b & 63)) : a >> (b & 63);
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '%':
        return a % b; // PTX takes both sides of a remainder as unsigned.
    case '/':
        if (!is_signed)
            return a / b;
        return (int64_t)b == -1 ? -a : (uint64_t)((int64_t)a / (int64_t)b);
    default:
        return a * b;
    }
}

static bool fold_integers(operation how, ptx_constant a, ptx_constant b, ptx_constant *result)
{
    char sign = how.spelling[0];
    bool is_signed = a.kind == TOKEN_SIGNED && (how.precedence == SHIFT || b.kind == TOKEN_SIGNED);
    bool less = is_signed ? (int64_t)a.bits < (int64_t)b.bits : a.bits < b.bits;
    if ((sign == '/' || sign == '%') && b.bits == 0)
        return false;
    if (how.precedence == EITHER || how.precedence == BOTH)
        *result = from_truth(how.precedence == BOTH ? a.bits && b.bits : a.bits || b.bits);
    else if (how.precedence == EQUALITY || how.precedence == ORDER)
        *result = compare(how, less ? "<" : a.bits == b.bits ? "=" : ">");
    else
        *result = (ptx_constant){is_signed ? TOKEN_SIGNED : TOKEN_UNSIGNED,
                                 fold_bits(sign, a.bits, b.bits, is_signed)};
    return true;
}

static ptx_constant parse_unary(ptx_lexer *in);

/** The bits of what `rule` reads, which must be an integer. */
static uint64_t parse_whole(ptx_lexer *in, ptx_constant (*rule)(ptx_lexer *))
{
    ptx_token start = in->token;
    ptx_constant value = rule(in);
    if (constant_is_float(value))
        lexer_fail(in, start, "expected an integer");
    return value.bits;
}

static ptx_constant negated(ptx_constant value)
{
    if (constant_is_float(value))
        value.bits ^= UINT64_C(1) << (value.kind == TOKEN_FLOAT32 ? 31 : 63);
    else
        value.bits = -value.bits;
    return value;
}

/** A cast or an expression, after its opening parenthesis. */
static ptx_constant parse_parenthesised(ptx_lexer *in)
{
    bool to_signed = lexer_accept(in, ".s64");
    if (to_signed || lexer_accept(in, ".u64")) {
        lexer_expect(in, ")");
        return (ptx_constant){to_signed ? TOKEN_SIGNED : TOKEN_UNSIGNED,
                              parse_whole(in, parse_unary)};
    }
    ptx_constant value = parse_constant(in);
    lexer_expect(in, ")");
    return value;
}

static ptx_constant parse_unary(ptx_lexer *in)
{
    ptx_constant value = from_truth(false);
    if (!lexer_descend(in))
        return value;
    ptx_token token = lexer_take(in);
    if (token.kind >= TOKEN_SIGNED && token.kind <= TOKEN_FLOAT64)
        value = (ptx_constant){token.kind, token.bits};
    else if (token_is(token, "WARP_SZ"))
        value.bits = THREADS_IN_WARP;
    else if (token_is(token, "+"))
        value = parse_unary(in);
    else if (token_is(token, "-"))
        value = negated(parse_unary(in));
    else if (token_is(token, "!"))
        value = from_truth(!parse_whole(in, parse_unary));
    else if (token_is(token, "~"))
        value = (ptx_constant){TOKEN_UNSIGNED, ~parse_whole(in, parse_unary)};
    else if (token_is(token, "("))
        value = parse_parenthesised(in);
    else
        lexer_fail(in, token, "expected a value");
    in->depth--;
    return value;
}

static const operation *operation_of(ptx_token token)
{
    if (token.kind != TOKEN_MARK || strchr(",;]}", *token.start))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (token_is(token, operations[i].spelling))
            return &operations[i];
    return NULL;
}

static ptx_constant parse_binary(ptx_lexer *in, level loosest)
{
    ptx_constant left = parse_unary(in);
    for (const operation *how; (how = operation_of(in->token)) && how->precedence >= loosest;) {
        ptx_token mark = lexer_take(in);
        ptx_constant right = parse_binary(in, how->precedence + 1);
        bool is_folded = constant_is_float(left) || constant_is_float(right)
                             ? fold_floats(*how, to_double(left), to_double(right), &left)
                             : fold_integers(*how, left, right, &left);
        if (!is_folded)
            lexer_fail(in, mark, "`%s` has no value for these operands", how->spelling);
    }
    return left;
}

ptx_constant parse_constant(ptx_lexer *in)
{
    ptx_constant condition = parse_binary(in, EITHER);
    if (!lexer_accept(in, "?") || !lexer_descend(in))
        return condition;
    ptx_constant if_true = parse_constant(in);
    lexer_expect(in, ":");
    ptx_constant if_false = parse_constant(in);
    in->depth--;
    return condition.bits ? if_true : if_false;
}

int64_t parse_integer(ptx_lexer *in)
{
    return (int64_t)parse_whole(in, parse_constant);
}

int64_t parse_offset(ptx_lexer *in)
{
    // The sign is left to be read as a unary operator.
    return token_is(in->token, "+") || token_is(in->token, "-") ? parse_integer(in) : 0;
}
