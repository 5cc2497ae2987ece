#include "base/prose.h"

#include "base/text.h"

#include <inttypes.h>
#include <locale.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

prose_number prose_count(uint64_t count)
{
    char digits[21];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    prose_number grouped = {""};
    char *next = grouped.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    return grouped;
}

char *prose_printable(const char *text)
{
    static const char replacement[] = "\xEF\xBF\xBD";
    // Our own locale, because a simulated program's must stay as it set it.
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t previous = uselocale(utf8);

    size_t left = strlen(text);
    char *copy = allocate(left + 1, strlen(replacement));
    for (char *next = copy; left > 0;) {
        wchar_t character = 0;
        size_t length = mbrtowc(&character, text, left, &(mbstate_t){0});
        if (length > left)
            length = 1;
        if (character == L'\t')
            *next++ = ' ';
        else if (character == L'\n' || iswprint((wint_t)character))
            next = mempcpy(next, text, length);
        else
            next = stpcpy(next, replacement);
        text += length;
        left -= length;
    }
    uselocale(previous);
    if (utf8)
        freelocale(utf8);
    return copy;
}

/** Wraps the text up to the next newline, and returns where that is. */
static const char *wrap_paragraph(FILE *out, const char *text, const char *indent, size_t width)
{
    size_t column = 0;
    for (text += strspn(text, " "); *text && *text != '\n'; text += strspn(text, " ")) {
        size_t word = strcspn(text, " \n");
        if (column > 0 && column + 1 + word > width) {
            fputc('\n', out);
            column = 0;
        }
        const char *gap = column > 0 ? " " : indent;
        fprintf(out, "%s%.*s", gap, (int)word, text);
        column += strlen(gap) + word;
        text += word;
    }
    fputc('\n', out);
    return text;
}

void prose_wrap(FILE *out, const char *text, const char *indent, size_t width)
{
    while (*text) {
        text = wrap_paragraph(out, text, indent, width);
        text += *text == '\n';
    }
}
