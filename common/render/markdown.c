#include "render/markdown.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char markup[] = "\\`*_<>[]|#@&~$";

char *markdown_fence(const char *code, unsigned least)
{
    size_t length = least;
    for (const char *run = strchr(code, '`'); run; run = strchr(run + 1, '`'))
        if (strspn(run, "`") >= length)
            length = strspn(run, "`") + 1;
    return memset(allocate(length + 1, 1), '`', length);
}

char *markdown_span(const char *text)
{
    char *fence = markdown_fence(text, 1);
    const char *gap = fence[1] ? " " : "";
    char *span = text_format("%s%s%s%s%s", fence, gap, text, gap, fence);
    free(fence);
    return span;
}

/** The length of the word or code span at `text`, less any punctuation that follows it. */
static size_t word_length(const char *text, const char **inside, size_t *inside_length)
{
    size_t quoted = *text == '`' ? strcspn(text + 1, "`\n") : 0;
    if (quoted > 0 && text[quoted + 1] == '`' &&
        strspn(text + quoted + 2, ".,:;?)") == strcspn(text + quoted + 2, " \n")) {
        *inside = text + 1;
        *inside_length = quoted;
        return quoted + 2;
    }
    size_t length = strcspn(text, " \n");
    while (length > 1 && strchr(".,:;?", text[length - 1]))
        length--;
    *inside = text;
    *inside_length = length;
    return length;
}

char *markdown_text(const char *text)
{
    char *safe;
    size_t size;
    FILE *out = text_stream(&safe, &size);
    while (*text) {
        if (strchr(" \n", *text)) {
            fputc(' ', out);
            text++;
            continue;
        }
        const char *inside;
        size_t inside_length;
        size_t length = word_length(text, &inside, &inside_length);
        char *word = text_format("%.*s", (int)inside_length, inside);
        char *span = inside != text || strpbrk(word, markup) ? markdown_span(word) : NULL;
        fputs(span ? span : word, out);
        free(span);
        free(word);
        text += length;
    }
    fclose(out);
    return safe;
}
