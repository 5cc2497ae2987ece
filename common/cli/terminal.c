#include "cli/terminal.h"

#include "base/prose.h"

#include <unistd.h>

enum { TERMINAL_WIDTH = 80 };

static const char *const tone_codes[] = {
    [TONE_PLAIN] = "0", [TONE_STRONG] = "1", [TONE_FAINT] = "2",
    [TONE_GOOD] = "32", [TONE_BAD] = "31",   [TONE_CAUTION] = "33",
};

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

bool terminal_takes_codes(FILE *out)
{
    return isatty(fileno(out)) && g_strcmp0(getenv("TERM"), "dumb") != 0;
}

bool terminal_has_colour(FILE *out)
{
    return terminal_takes_codes(out) && !is_set("NO_COLOR");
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
    g_autofree char *printable = prose_printable(text);
    prose_wrap(out, printable, indent, TERMINAL_WIDTH);
}

void terminal_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = prose_printable(text);
    terminal_progress_end();
    terminal_print(stderr, TONE_CAUTION, "warning: ");
    fprintf(stderr, "%s\n", printable);
}

void terminal_next(FILE *out, const char *format, ...)
{
    if (is_set("PITFALLS_NO_NEXT"))
        return;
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
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    terminal_progress_end();
    // A line that wrapped could not be wiped.
    terminal_print(stderr, TONE_FAINT, "%.*s", TERMINAL_WIDTH - 1, text);
}

void terminal_progress_end(void)
{
    fflush(stdout);
    if (terminal_takes_codes(stderr))
        fputs("\r\033[K", stderr);
}
