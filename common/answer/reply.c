#include "answer/reply.h"

#include "base/prose.h"
#include "base/text.h"
#include "render/markdown.h"

#include <stdlib.h>
#include <string.h>

enum { CODE_INDENT = 4, CONTINUED_CODE_INDENT = 8 };

static void separate(reply *self)
{
    if (self->begun)
        fputc('\n', self->out);
    self->begun = true;
}

/** How much of a line fits: up to a space if there is one, and never half a character. */
static size_t fitting_length(const char *line, size_t room)
{
    size_t length = strcspn(line, "\n");
    if (length <= room)
        return length;
    const char *space = memrchr(line, ' ', room + 1);
    if (space && space > line + strspn(line, " "))
        return (size_t)(space - line);
    while ((line[room] & 0xC0) == 0x80)
        room--;
    return room;
}

/** Unlike prose_wrap(), it keeps runs of spaces and breaks a word that is longer than a line. */
static void write_folded(FILE *out, const char *text, int indent, int continued_indent)
{
    for (int margin = indent; *text;) {
        size_t length = fitting_length(text, (size_t)(REPLY_WIDTH - margin));
        fprintf(out, "%*s%.*s\n", length ? margin : 0, "", (int)length, text);
        text += length + strspn(text + length, " ");
        margin = *text == '\n' ? indent : continued_indent;
        text += *text == '\n';
    }
}

void reply_heading(reply *self, const char *title)
{
    separate(self);
    fprintf(self->out, self->markdown ? "### %s\n" : "%s\n", title);
    if (self->markdown)
        return;
    for (size_t i = strlen(title); i > 0; i--)
        fputc('-', self->out);
    fputc('\n', self->out);
}

void reply_paragraph(reply *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    char *printable = prose_printable(text);
    separate(self);
    if (self->markdown) {
        char *safe = markdown_text(printable);
        fprintf(self->out, "%s\n", safe);
        free(safe);
    } else {
        write_folded(self->out, printable, 0, 0);
    }
    free(printable);
    free(text);
}

void reply_code(reply *self, const char *language, const char *code)
{
    char *printable = prose_printable(code);
    separate(self);
    if (self->markdown) {
        char *fence = markdown_fence(printable, 3);
        fprintf(self->out, "%s%s\n%s\n%s\n", fence, language, printable, fence);
        free(fence);
    } else {
        write_folded(self->out, printable, CODE_INDENT, CONTINUED_CODE_INDENT);
    }
    free(printable);
}

/** One that is too long loses its section. Failing that it is broken as RFC 3986 says. */
static void write_address(FILE *out, const char *url)
{
    int length = (int)strcspn(url, strlen(url) > REPLY_WIDTH ? "#" : "");
    char *shown =
        length > REPLY_WIDTH ? text_format("<%s>", url) : text_format("%.*s", length, url);
    write_folded(out, shown, 0, 0);
    free(shown);
}

void reply_source(reply *self, const char *title, const char *url)
{
    if (url && self->markdown) {
        char *safe = markdown_text(title);
        separate(self);
        fprintf(self->out, "[%s](%s)\n", safe, url);
        free(safe);
        return;
    }
    reply_paragraph(self, "%s", title);
    if (url)
        write_address(self->out, url);
}
