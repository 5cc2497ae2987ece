#include "base/source.h"

#include "base/prose.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FILE_BYTES = 16 << 20, MAX_QUOTED_BYTES = 160 };

source_file source_read(const char *path)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    source_file self = {0};
    // A #line directive can name anything, and reading a pipe or a device might never end.
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > MAX_FILE_BYTES)
        return self;
    FILE *in = fopen(path, "re");
    if (!in)
        return self;

    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, in) >= 0) {
        const char *start = line;
        if (self.count == 0 && strncmp(start, byte_order_mark, strlen(byte_order_mark)) == 0)
            start += strlen(byte_order_mark);
        APPEND(self.lines, self.count, text_format("%.*s", (int)strcspn(start, "\r\n"), start));
    }
    fclose(in);
    return self;
}

void source_free(source_file *self)
{
    for (size_t i = 0; i < self->count; i++)
        free(self->lines[i]);
    free(self->lines);
    *self = (source_file){0};
}

/** Frees `text` and returns a printable copy. */
static char *made_printable(char *text)
{
    char *printable = prose_printable(text);
    free(text);
    return printable;
}

char *source_line(const source_file *self, unsigned line)
{
    const char *text = line > 0 && line <= self->count ? self->lines[line - 1] : "";
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && isblank((unsigned char)text[length - 1]))
        length--;
    if (length > MAX_QUOTED_BYTES)
        return made_printable(text_format("%.*s ...", MAX_QUOTED_BYTES, text));
    return made_printable(text_format("%.*s", (int)length, text));
}

char *source_quote(const char *path, unsigned line)
{
    source_file file = source_read(path);
    char *text = source_line(&file, line);
    source_free(&file);
    return text;
}

char *source_place(const char *path, unsigned line)
{
    const char *name = path && *path ? basename(path) : "(no source)";
    return made_printable(line ? text_format("%s:%u", name, line) : text_copy(name));
}
