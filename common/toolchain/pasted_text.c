#include "toolchain/pasted_text.h"

#include "base/text.h"
#include "os/strv.h"

#include <ctype.h>
#include <string.h>

enum { MOST_LINES = 8 };

typedef struct impostor {
    const char *utf8;
    char windows_1252; // 0 if it has no such form.
    const char *name;
    const char *cure;
} impostor;

static const impostor impostors[] = {
    {"\u201c", '\x93', "a curly quote (\u201c)", "type a straight \" in its place"},
    {"\u201d", '\x94', "a curly quote (\u201d)", "type a straight \" in its place"},
    {"\u201e", '\x84', "a curly quote (\u201e)", "type a straight \" in its place"},
    {"\u2018", '\x91', "a curly quote (\u2018)", "type a straight ' in its place"},
    {"\u2019", '\x92', "a curly quote (\u2019)", "type a straight ' in its place"},
    {"\u00a0", '\xa0', "a no-break space (U+00A0)", "type an ordinary space in its place"},
    {"\u202f", 0, "a narrow no-break space (U+202F)", "type an ordinary space in its place"},
    {"\u3000", 0, "a wide space (U+3000)", "type an ordinary space in its place"},
    {"\u200b", 0, "a zero-width space (U+200B)", "delete it"},
    {"\u2013", '\x96', "a dash (\u2013)", "type - or -- in its place"},
    {"\u2014", '\x97', "a dash (\u2014)", "type - or -- in its place"},
    {"\u2212", 0, "a typeset minus sign (\u2212)", "type - in its place"},
};

static const impostor *impostor_at(const char *text, const char *at)
{
    // After another high byte, a high byte is most likely part of a UTF-8 character.
    bool stands_alone = at == text || isascii(at[-1]) || at[-1] == *at;
    for (size_t i = 0; !isascii(*at) && i < COUNT_OF(impostors); i++)
        if (g_str_has_prefix(at, impostors[i].utf8) ||
            (stands_alone && *at == impostors[i].windows_1252))
            return &impostors[i];
    return NULL;
}

/** Comments and literals. A literal that is never closed does not count, for a curly quote may have
 *  been meant to close it. */
static const char free_text[] = "//.*|(?s:/\\*.*?(?:\\*/|\\z)|R\"([^(]*)\\(.*?(?:\\)\\1\"|\\z))|"
                                "([\"'])(?:\\\\(?s:.)|(?!\\2)[^\\\\\\n])*+\\2";

char *pasted_text_errors(const char *path, const char *text, size_t size)
{
    if (memchr(text, '\0', size))
        return text_format("%s:1: error: this is UTF-16 or no text at all; save it as UTF-8\n",
                           path);
    GString *errors = g_string_new(NULL);
    unsigned line = 1;
    unsigned reported = 0;
    size_t lines = 0;
    g_autoptr(GRegex) skipped = g_regex_new(free_text, G_REGEX_RAW, 0, NULL);
    for (const char *at = text; *at;) {
        const impostor *found = impostor_at(text, at);
        if (found && line != reported && lines++ < MOST_LINES)
            g_string_append_printf(errors, "%s:%u: error: %s is not C; %s\n", path, line,
                                   found->name, found->cure);
        reported = found ? line : reported;
        g_autoptr(GMatchInfo) match = NULL;
        int end = (int)(at - text) + 1;
        if (strchr("/R\"'", *at) && g_regex_match_full(skipped, text, (gssize)size, end - 1,
                                                       G_REGEX_MATCH_ANCHORED, &match, NULL))
            g_match_info_fetch_pos(match, 0, NULL, &end);
        for (; at < text + end; at++)
            line += *at == '\n';
    }
    if (lines > MOST_LINES)
        g_string_append_printf(errors, "The same is wrong on %zu more line%s.\n",
                               lines - MOST_LINES, plural(lines - MOST_LINES));
    g_string_append(errors,
                    "Web pages and word processors put such characters into pasted code.\n");
    return g_string_free(errors, lines == 0);
}
