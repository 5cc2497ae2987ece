#include "sim/ptx/lexer.h"

#include "base/prose.h"
#include "base/text.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 200, MAX_NUMBER_LENGTH = 400, QUOTED_EACH_SIDE = 60 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_part(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

/** The byte at `at`, or 0 past the end. */
static char byte_at(const ptx_lexer *self, const char *at)
{
    return (char)(at < self->end ? *at : 0);
}

static const char *skip_word(const ptx_lexer *self, const char *at)
{
    while (is_word_part(byte_at(self, at)))
        at++;
    return at;
}

static const char *skip_past(const ptx_lexer *self, const char *at, const char *closer)
{
    const char *found = memmem(at, (size_t)(self->end - at), closer, strlen(closer));
    return found ? found + strlen(closer) : self->end;
}

static const char *skip_space(const ptx_lexer *self, const char *at)
{
    for (;;) {
        char c = byte_at(self, at);
        if (c == ' ' || (c >= '\t' && c <= '\r'))
            at++;
        else if (c == '/' && byte_at(self, at + 1) == '/')
            at = skip_past(self, at, "\n");
        else if (c == '/' && byte_at(self, at + 1) == '*')
            at = skip_past(self, at + 2, "*/");
        else
            return at;
    }
}

static const char *skip_dotted(const ptx_lexer *self, const char *at)
{
    at = skip_word(self, at + 1);
    while (byte_at(self, at) == ':' && byte_at(self, at + 1) == ':')
        at = skip_word(self, at + 2);
    return at;
}

static const char *skip_number(const ptx_lexer *self, const char *start)
{
    const char *at = skip_word(self, start);
    bool is_prefixed = at - start > 1 && start[0] == '0' && strchr("xXfFdDbB", start[1]);
    if (is_prefixed)
        return at;
    if (byte_at(self, at) == '.')
        at = skip_word(self, at + 1);
    char next = byte_at(self, at);
    if ((at[-1] == 'e' || at[-1] == 'E') && (next == '+' || next == '-'))
        at = skip_word(self, at + 1);
    return at;
}

/** Just past the closing quote, or just past the opening one if the line has no other. */
static const char *skip_string(const ptx_lexer *self, const char *start)
{
    for (const char *at = start + 1; at < self->end && *at != '\n'; at++) {
        if (*at == '"')
            return at + 1;
        at += *at == '\\' && at + 1 < self->end;
    }
    return start + 1;
}

static const char *skip_mark(const ptx_lexer *self, const char *at)
{
    char first = *at;
    char second = byte_at(self, at + 1);
    bool is_pair =
        (second == first && strchr("<>&|=", first)) || (second == '=' && strchr("<>!", first));
    return at + 1 + is_pair;
}

static bool read_digits(const char *digits, int base, const char *suffix, ptx_token *token)
{
    char *rest = NULL;
    errno = 0;
    token->bits = strtoull(digits, &rest, base);
    return errno == 0 && rest != digits && strcmp(rest, suffix) == 0;
}

static bool read_decimal_fraction(const char *text, ptx_token *token)
{
    // The simulated program may have chosen a locale with a decimal comma.
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    char *rest = NULL;
    double value = strtod_l(text, &rest, plain);
    freelocale(plain);
    memcpy(&token->bits, &value, sizeof value);
    token->kind = TOKEN_FLOAT64;
    return !*rest;
}

/** Gives a number its kind and value; false if it is malformed. */
static bool read_number(ptx_token *token)
{
    char text[MAX_NUMBER_LENGTH];
    if (token->length >= sizeof text)
        return false;
    *(char *)mempcpy(text, token->start, token->length) = '\0';

    int prefix = text[0] == '0' ? text[1] | ('a' - 'A') : 0;
    if (prefix == 'f' || prefix == 'd') {
        token->kind = prefix == 'f' ? TOKEN_FLOAT32 : TOKEN_FLOAT64;
        return token->length == (prefix == 'f' ? 10 : 18) && read_digits(text + 2, 16, "", token);
    }
    if (prefix != 'x' && strpbrk(text, ".eE"))
        return read_decimal_fraction(text, token);
    const char *suffix = text[token->length - 1] == 'U' ? "U" : "";
    bool is_valid = prefix == 'b' ? read_digits(text + 2, 2, suffix, token)
                                  : read_digits(text, 0, suffix, token);
    token->kind = *suffix || token->bits > INT64_MAX ? TOKEN_UNSIGNED : TOKEN_SIGNED;
    return is_valid;
}

/** The token at or after `at`. Whatever is malformed is a mark that no rule accepts. */
static ptx_token scan(const ptx_lexer *self, const char *at)
{
    at = skip_space(self, at);
    char first = byte_at(self, at);
    if (!first)
        return (ptx_token){TOKEN_END, at, 0, 0};
    char second = byte_at(self, at + 1);
    // ".5" is a number, but the ".2d" of "tex.2d" is a modifier.
    bool follows_word = at > self->text && is_word_part(at[-1]);
    if (is_digit(first) || (first == '.' && is_digit(second) && !follows_word)) {
        ptx_token number = {.start = at, .length = (size_t)(skip_number(self, at) - at)};
        if (!read_number(&number))
            number.kind = TOKEN_MARK;
        return number;
    }
    if (is_word_part(first) || (first == '%' && is_word_part(second)))
        return (ptx_token){TOKEN_WORD, at, (size_t)(skip_word(self, at + 1) - at), 0};
    if (first == '.' && is_word_part(second))
        return (ptx_token){TOKEN_DOTTED, at, (size_t)(skip_dotted(self, at) - at), 0};
    if (first == '"') {
        size_t length = (size_t)(skip_string(self, at) - at);
        return (ptx_token){length > 1 ? TOKEN_STRING : TOKEN_MARK, at, length, 0};
    }
    return (ptx_token){TOKEN_MARK, at, (size_t)(skip_mark(self, at) - at), 0};
}

ptx_lexer lexer_start(const char *text, size_t length)
{
    ptx_lexer self = {.text = text, .end = text + strnlen(text, length)};
    self.token = scan(&self, text);
    return self;
}

ptx_token lexer_peek(const ptx_lexer *self)
{
    return scan(self, self->token.start + self->token.length);
}

ptx_token lexer_take(ptx_lexer *self)
{
    ptx_token taken = self->token;
    self->token = lexer_peek(self);
    return taken;
}

bool lexer_accept(ptx_lexer *self, const char *spelling)
{
    if (!token_is(self->token, spelling))
        return false;
    lexer_take(self);
    return true;
}

void lexer_expect(ptx_lexer *self, const char *spelling)
{
    if (!lexer_accept(self, spelling))
        lexer_fail(self, self->token, "expected `%s`", spelling);
}

ptx_token lexer_expect_kind(ptx_lexer *self, ptx_token_kind kind, const char *what)
{
    if (self->token.kind != kind)
        lexer_fail(self, self->token, "expected %s", what);
    return lexer_take(self);
}

uint32_t lexer_expect_count(ptx_lexer *self)
{
    if (self->token.kind == TOKEN_SIGNED && self->token.bits > UINT32_MAX)
        lexer_fail(self, self->token, "the number is too large");
    return (uint32_t)lexer_expect_kind(self, TOKEN_SIGNED, "a number").bits;
}

bool lexer_before(ptx_lexer *self, const char *closer)
{
    if (self->token.kind != TOKEN_END && !token_is(self->token, closer))
        return true;
    lexer_expect(self, closer);
    return false;
}

bool lexer_descend(ptx_lexer *self)
{
    if (self->depth == MAX_DEPTH) {
        lexer_fail(self, self->token, "nesting deeper than %d levels is not supported", MAX_DEPTH);
        return false;
    }
    self->depth++;
    return true;
}

/** The message with its line number, and the text around `at` with a caret under it. */
static char *describe_error(const ptx_lexer *self, const char *at, const char *message)
{
    size_t line = 1;
    for (const char *c = self->text; c < at; c++)
        line += *c == '\n';
    const char *start = at;
    while (start > self->text && start[-1] != '\n' && at - start < QUOTED_EACH_SIDE)
        start--;
    const char *stop = at;
    while (stop < self->end && *stop != '\n' && *stop != '\r' && stop - at < QUOTED_EACH_SIDE)
        stop++;
    AUTO_FREE char *raw = text_format("PTX line %zu: %s\n  %.*s\n  %*s^", line, message,
                                      (int)(stop - start), start, (int)(at - start), "");
    return prose_printable(raw);
}

void lexer_fail(ptx_lexer *self, ptx_token at, const char *format, ...)
{
    if (self->error)
        return;
    AUTO_FREE char *message = TEXT_OF_ARGUMENTS(format);
    self->error = describe_error(self, at.start, message);
    self->token = (ptx_token){TOKEN_END, self->end, 0, 0};
}
