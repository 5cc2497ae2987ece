#include "cli/terminal.h"

#include "base/prose.h"
#include "base/text.h"
#include "os/strv.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const tone_codes[] = {
    [TONE_PLAIN] = "0", [TONE_STRONG] = "1", [TONE_FAINT] = "2",
    [TONE_GOOD] = "32", [TONE_BAD] = "31",   [TONE_CAUTION] = "33",
};

bool terminal_takes_codes(FILE *out)
{
    const char *type = getenv("TERM");
    return isatty(fileno(out)) && !(type && strcmp(type, "dumb") == 0);
}

bool terminal_has_colour(FILE *out)
{
    const char *refusal = getenv("NO_COLOR");
    return terminal_takes_codes(out) && !(refusal && *refusal);
}

void terminal_print(FILE *out, tone style, const char *format, ...)
{
    bool coloured = style != TONE_PLAIN && terminal_has_colour(out);
    if (coloured)
        fprintf(out, "\033[%sm", tone_codes[style]);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    if (coloured)
        fputs("\033[0m", out);
}

void terminal_wrap(FILE *out, const char *text, const char *indent)
{
    char *printable = prose_printable(text);
    prose_wrap(out, printable, indent, TERMINAL_WIDTH);
    free(printable);
}

static void print_paragraph(FILE *out, const char *text)
{
    char *joined = text_replace(text, "\n", " ");
    if (strchr("|-* ", *text) || strstr(text, "\n- ") || strstr(text, "\n  "))
        fprintf(out, "%s\n", text);
    else
        terminal_wrap(out, joined, "");
    fputc('\n', out);
    free(joined);
}

void terminal_paragraphs(FILE *out, const char *markdown)
{
    for (const char *at = markdown + strspn(markdown, "\n"); *at; at += strspn(at, "\n")) {
        const char *gap = strstr(at, "\n\n");
        size_t length = gap ? (size_t)(gap - at) : strlen(at) - (size_t)g_str_has_suffix(at, "\n");
        char *paragraph = text_format("%.*s", (int)length, at);
        print_paragraph(out, paragraph);
        free(paragraph);
        at += length;
    }
}

void terminal_next(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    terminal_print(out, TONE_STRONG, "Next: ");
    vfprintf(out, format, arguments);
    fputc('\n', out);
    va_end(arguments);
}

void terminal_progress(const char *format, ...)
{
    if (!terminal_takes_codes(stderr))
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    terminal_progress_end();
    // A line that wrapped could not be wiped.
    terminal_print(stderr, TONE_FAINT, "%.*s", TERMINAL_WIDTH - 1, text);
    free(text);
}

void terminal_progress_end(void)
{
    fflush(stdout);
    if (terminal_takes_codes(stderr))
        fputs("\r\033[K", stderr);
}
