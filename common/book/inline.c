#include "book/inline.h"

#include "base/text.h"
#include "os/strv.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

char *inline_inert(const char *text, size_t length)
{
    char *inert;
    size_t size;
    FILE *out = text_stream(&inert, &size);
    for (size_t i = 0; i < length; i++) {
        if (ispunct((unsigned char)text[i]) && !strchr(".,;:()=+?!-'", text[i]))
            fprintf(out, "&#%d;", text[i]);
        else
            fputc(text[i] == '\n' ? ' ' : text[i], out);
    }
    fclose(out);
    return inert;
}

static void write_raw(FILE *out, const char *before, const char *text, size_t length,
                      const char *after)
{
    char *inert = inline_inert(text, length);
    fprintf(out, "%s%s%s", before, inert, after);
    free(inert);
}

static void write_html(FILE *out, const char *markdown, const linker *links);

/** Each of these writes what starts at `at` and returns its length, or 0 if it is not its sort. */
static size_t write_code_span(FILE *out, const char *at)
{
    size_t ticks = strspn(at, "`");
    const char *close = at + ticks;
    while (ticks && (close = strchr(close, '`')) && strspn(close, "`") != ticks)
        close += strspn(close, "`");
    if (!ticks || !close)
        return 0;
    size_t padding = at[ticks] == ' ' && close[-1] == ' ' && close > at + ticks + 1;
    write_raw(out, "<code>", at + ticks + padding, (size_t)(close - at) - ticks - 2 * padding,
              "</code>");
    return (size_t)(close - at) + ticks;
}

/** The bracket that closes the one at `at`, or NULL. */
static const char *closing(const char *at, char close)
{
    char open = *at;
    for (int depth = 0; *at; at++) {
        depth += (*at == open) - (*at == close);
        if (depth == 0)
            return at;
    }
    return NULL;
}

static void write_image(FILE *out, const char *address, const char *description)
{
    char *inert = inline_inert(address, strlen(address));
    char *tag = text_format("<span class=\"picture\"><img src=\"%s\" alt=\"", inert);
    write_raw(out, tag, description, strlen(description), "\"/></span>");
    free(tag);
    free(inert);
}

static size_t write_link(FILE *out, const char *at, const linker *links)
{
    bool is_image = *at == '!';
    const char *middle = at[is_image] == '[' ? closing(at + is_image, ']') : NULL;
    const char *end = middle && middle[1] == '(' ? closing(middle + 1, ')') : NULL;
    if (!end)
        return 0;
    char *label = strndup(at + is_image + 1, (size_t)(middle - at) - is_image - 1);
    char *target = strndup(middle + 2, (size_t)(end - middle) - 2);
    char *address = links->resolve(links, target);
    if (address && is_image) {
        write_image(out, address, label);
    } else if (address) {
        write_raw(out, "<a href=\"", address, strlen(address), "\">");
        write_html(out, label, links);
        fputs("</a>", out);
    } else {
        write_html(out, label, links);
    }
    free(address);
    free(target);
    free(label);
    return (size_t)(end - at) + 1;
}

static size_t write_bare_address(FILE *out, const char *at)
{
    bool is_bracketed = *at == '<';
    const char *address = at + is_bracketed;
    if (!g_str_has_prefix(address, "https://") && !g_str_has_prefix(address, "http://"))
        return 0;
    size_t length = strcspn(address, " \n<>|");
    while (!is_bracketed && strchr(".,;:)", address[length - 1]))
        length--;
    write_raw(out, "<a href=\"", address, length, "\">");
    write_raw(out, "", address, length, "</a>");
    return length + is_bracketed + (is_bracketed && address[length] == '>');
}

static size_t write_emphasis(FILE *out, const char *at, const linker *links)
{
    const char *mark = g_str_has_prefix(at, "**") ? "**" : "*";
    if (*at != '*' || strchr(" \n", at[strlen(mark)]))
        return 0;
    const char *start = at + strlen(mark), *close = start;
    bool in_code = false;
    for (; *close; close++) {
        in_code ^= *close == '`';
        if (!in_code && close > start && g_str_has_prefix(close, mark) && !strchr(" \n", close[-1]))
            break;
    }
    if (!*close)
        return 0;
    char *text = strndup(start, (size_t)(close - start));
    fputs(mark[1] ? "<b>" : "<em>", out);
    write_html(out, text, links);
    fputs(mark[1] ? "</b>" : "</em>", out);
    free(text);
    return (size_t)(close - at) + strlen(mark);
}

static size_t write_character(FILE *out, const char *at)
{
    bool is_escaped = *at == '\\' && ispunct((unsigned char)at[1]);
    write_raw(out, "", at + is_escaped, 1, "");
    return 1 + is_escaped;
}

static void write_html(FILE *out, const char *markdown, const linker *links)
{
    for (const char *at = markdown; *at;) {
        size_t length = write_code_span(out, at);
        length = length ? length : write_link(out, at, links);
        length = length ? length : write_bare_address(out, at);
        length = length ? length : write_emphasis(out, at, links);
        at += length ? length : write_character(out, at);
    }
}

void inline_write(FILE *out, const char *markdown, const linker *links)
{
    if (!markdown[strspn(markdown, " ")])
        return;
    fputs("\\htmlonly ", out);
    write_html(out, markdown, links);
    fputs("\\endhtmlonly", out);
}

void inline_write_row(FILE *out, const char *row, const linker *links)
{
    for (const char *bar = row; *bar && bar[1];) {
        const char *end = bar + 1;
        while (*end && (*end != '|' || end[-1] == '\\'))
            end++;
        char *written = strndup(bar + 1, (size_t)(end - bar) - 1);
        char *cell = text_replace(written, "\\|", "|");
        fputs("| ", out);
        inline_write(out, cell, links);
        fputc(' ', out);
        free(cell);
        free(written);
        bar = end;
    }
    fputc('|', out);
}

void inline_write_title(FILE *out, const char *markdown)
{
    for (const char *at = markdown; *at; at++) {
        if (strchr("\\@&$#<>%\"", *at) || (g_str_has_prefix(at, "--") && at[2] != '-'))
            fputc('\\', out);
        if (*at != '`')
            fputc(*at == '\n' ? ' ' : *at, out);
    }
}

void inline_write_html(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("\n\\htmlonly[block]\n", out);
    vfprintf(out, format, arguments);
    fputs("\n\\endhtmlonly\n\n", out);
    va_end(arguments);
}
