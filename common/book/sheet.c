#include "book/sheet.h"

#include "base/text.h"
#include "os/files.h"
#include "render/markup.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char listing_marker[] = "<!-- listing: ";

char *sheet_id(const char *prefix, const char *name)
{
    char *id = text_format("%s-%s", prefix, name);
    char *kept = id;
    for (const char *at = id; *at; at++)
        if (isalnum((unsigned char)*at) || strchr(" -_", *at))
            *kept++ = (char)(*at == ' ' ? '-' : tolower(*at));
    *kept = '\0';
    return id;
}

char *sheet_id_of_document(const char *file_name)
{
    char *name = strndup(file_name, strlen(file_name) - strlen(".md"));
    char *id = sheet_id("guide", name);
    free(name);
    return id;
}

char *sheet_title(const char *markdown, const char *otherwise)
{
    return g_str_has_prefix(markdown, "# ") ? strndup(markdown + 2, strcspn(markdown + 2, "\r\n"))
                                            : g_strdup(otherwise);
}

/** The new id of the page that holds a file or folder of the repository; NULL if none does. */
static char *page_holding(const site *book, const char *path)
{
    GStrv parts = NULL;
    strings_split(&parts, path, "/");
    const char *top = strings_count(parts) ? parts[0] : "";
    bool is_text = strings_count(parts) == 2 || g_str_has_suffix(path, "/README.md");
    const chapter *lesson = strings_count(parts) > 1 && is_text && strstr("chapters solutions", top)
                                ? catalogue_find(book->chapters, parts[1], NULL)
                                : NULL;
    char *id = NULL;
    if (lesson)
        id = sheet_id("chapter", lesson->id);
    else if (strcmp(path, "README.md") == 0)
        id = g_strdup("index");
    else if (strings_count(parts) == 2 && strcmp(top, "docs") == 0 && g_str_has_suffix(path, ".md"))
        id = sheet_id_of_document(parts[1]);
    strings_clear(&parts);
    return id;
}

/** Where a target leads, as a new path from the repository's root; NULL if nowhere in it. */
static char *locate(const sheet *self, const char *target)
{
    char *folder = path_folder(self->source);
    char *joined = *target == '#'
                       ? g_strdup(self->source)
                       : text_format("%s/%.*s", folder, (int)strcspn(target, "#"), target);
    char *real = realpath(joined, NULL);
    char *path = real ? path_for_display(real) : NULL;
    if (!path || *path == '/') {
        fail(self->book->why, STATUS_FAILED, "%s: the link to %s is broken", self->source, target);
        free(path);
        path = NULL;
    }
    free(real);
    free(joined);
    free(folder);
    return path;
}

static char *copy_picture(const site *book, const char *path)
{
    char *name = text_replace(path, "/", "-");
    char *copy = path_join(book->html, name);
    file_copy(path, copy, book->why);
    free(copy);
    return name;
}

static char *resolve(const linker *links, const char *target)
{
    const sheet *self = (const sheet *)links;
    if (g_str_has_prefix(target, "https://") || g_str_has_prefix(target, "http://"))
        return g_strdup(target);
    char *path = locate(self, target);
    char *id = path ? page_holding(self->book, path) : NULL;
    const char *anchor = strchr(target, '#');
    char *address = NULL;
    if (id && g_str_has_prefix(path, "solutions/"))
        address = text_format("%s.html#%s-the-solution", id, id);
    else if (id && anchor)
        address = text_format("%s.html#%s-%s", id, id, anchor + 1);
    else if (id)
        address = text_format("%s.html", id);
    else if (path && (g_str_has_suffix(path, ".svg") || g_str_has_suffix(path, ".png")))
        address = copy_picture(self->book, path);
    free(id);
    free(path);
    return address;
}

void sheet_open(sheet *self, site *book, const char *id, const char *title)
{
    *self = (sheet){.links = {resolve}, .book = book, .id = id};
    self->out = text_stream(&self->text, &self->size);
    fputs("# ", self->out);
    inline_write_title(self->out, title);
    fprintf(self->out, " {#%s}\n\n", strcmp(id, "index") == 0 ? "mainpage" : id);
}

/** Saves a file for Doxygen, and returns its new name. */
static char *save(site *book, const char *name, const char *suffix, const char *text)
{
    char *numbered = text_format("%04u-%s%s", book->files++, name, suffix);
    char *path = path_join(book->pages, numbered);
    file_write_text(path, text, book->why);
    free(path);
    return numbered;
}

void sheet_close(sheet *self)
{
    fclose(self->out);
    free(save(self->book, self->id, ".md", self->text));
    free(self->text);
    strings_clear(&self->labels);
}

static void write_heading(sheet *self, size_t level, const char *title)
{
    if (self->is_folded || level > 3) {
        char *plain = text_replace(title, "`", "");
        char *inert = inline_inert(plain, strlen(plain));
        inline_write_html(self->out, "<h3>%s</h3>", inert);
        free(inert);
        free(plain);
        return;
    }
    char *label = sheet_id(self->id, title);
    fprintf(self->out, "\n\\%s %s",
            level == 3 && strings_count(self->labels) ? "subsection" : "section", label);
    if (strings_contain(&self->labels, label))
        fprintf(self->out, "-%zu", strings_count(self->labels));
    fputc(' ', self->out);
    inline_write_title(self->out, title);
    fputs("\n\n", self->out);
    STRINGS_ADD(&self->labels, label);
    free(label);
}

static char *plain_block(const char *code, bool is_diff)
{
    char *html;
    size_t size;
    FILE *out = text_stream(&html, &size);
    fputs("<pre class=\"fragment\">", out);
    while (*code) {
        char *line = strndup(code, strcspn(code, "\n"));
        const char *tag = is_diff && *line == '+'   ? "ins"
                          : is_diff && *line == '-' ? "del"
                                                    : "span";
        fprintf(out, "<%s>", tag);
        markup_text(out, line);
        fprintf(out, "</%s>\n", tag);
        code += strlen(line) + (code[strlen(line)] == '\n');
        free(line);
    }
    fputs("</pre>\n", out);
    fclose(out);
    return html;
}

/** Code goes in a file of its own, where nothing in it can end the block. */
static void write_code(sheet *self, const char *language, const char *code)
{
    bool is_c = strcmp(language, "c") == 0 || g_str_has_prefix(language, "cu") ||
                strcmp(language, "cpp") == 0;
    char *html = is_c ? NULL : plain_block(code, strcmp(language, "diff") == 0);
    char *name = save(self->book, "code", is_c ? ".c" : ".html", is_c ? code : html);
    fprintf(self->out, "\n\\%s %s\n\n", is_c ? "include" : "htmlinclude[block]", name);
    free(name);
    free(html);
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return end + (*end == '\n');
}

static const char *unindented(const char *line)
{
    return line + strspn(line, " ");
}

/** The end of the fenced block at `line`, whose text is then from its second line to `close`. */
static const char *pass_fenced(const char *line, const char **close)
{
    size_t ticks = strspn(unindented(line), "`");
    *close = next_line(line);
    while (**close && strspn(unindented(*close), "`") < ticks)
        *close = next_line(*close);
    return next_line(*close);
}

/** Each of these adds the block that starts at `line`, and returns the line after it. */
static const char *add_fenced(sheet *self, const char *line)
{
    const char *close;
    const char *after = pass_fenced(line, &close);
    const char *info = line + strspn(line, " `");
    char *language = strndup(info, strcspn(info, " \n"));
    char *code = strndup(next_line(line), (size_t)(close - next_line(line)));
    write_code(self, language, code);
    free(code);
    free(language);
    return after;
}

static const char *add_indented(sheet *self, const char *line)
{
    const char *after = line;
    while (g_str_has_prefix(after, "    "))
        after = next_line(after);
    char *code = strndup(line, (size_t)(after - line));
    write_code(self, "text", code);
    free(code);
    return after;
}

/** The file itself, in place of the text's copy of it. */
static const char *add_listing(sheet *self, const char *line)
{
    const char *name = line + strlen(listing_marker);
    char *target = strndup(name, strcspn(name, " \n"));
    char *path = locate(self, target);
    char *code = path ? file_read(path, NULL, self->book->why) : NULL;
    if (code)
        write_code(self, "c", code);
    free(code);
    free(path);
    free(target);
    const char *after = next_line(line), *close;
    after += strspn(after, "\n");
    return g_str_has_prefix(after, "```") ? pass_fenced(after, &close) : after;
}

/** The length of what makes a line an item of a list or a quotation; 0 if it is neither. */
static size_t marker_length(const char *line)
{
    const char *text = unindented(line);
    size_t digits = strspn(text, "0123456789");
    bool is_marked = text[digits] && strchr(digits ? "." : "-*>", text[digits]);
    return is_marked && text[digits + 1] == ' ' ? (size_t)(text - line) + digits + 2 : 0;
}

static size_t heading_level(const char *line)
{
    size_t level = strspn(line, "#");
    return line[level] == ' ' ? level : 0;
}

static bool continues_paragraph(const char *line)
{
    const char *text = unindented(line);
    return !strchr("\n|", *text) && !marker_length(line) && !heading_level(line) &&
           !g_str_has_prefix(text, "```") && !g_str_has_prefix(text, "<!--");
}

static const char *add_prose(sheet *self, const char *line)
{
    const char *after = next_line(line);
    while (!strchr("|\n", *line) && continues_paragraph(after))
        after = next_line(after);
    size_t kept = line[strspn(line, "|-: ")] == '\n' ? strcspn(line, "\n") : marker_length(line);
    char *text = strndup(line + kept, (size_t)(after - line) - kept - (after[-1] == '\n'));
    fwrite(line, 1, kept, self->out);
    if (*text == '|')
        inline_write_row(self->out, text, &self->links);
    else
        inline_write(self->out, text, &self->links);
    fputc('\n', self->out);
    free(text);
    return after;
}

static const char *add_block(sheet *self, const char *line)
{
    if (g_str_has_prefix(unindented(line), "```"))
        return add_fenced(self, line);
    if (g_str_has_prefix(line, listing_marker))
        return add_listing(self, line);
    if (g_str_has_prefix(line, "<!--") && strstr(line, "-->"))
        return next_line(strstr(line, "-->"));
    if (g_str_has_prefix(line, "    ") && !marker_length(line))
        return add_indented(self, line);
    size_t level = heading_level(line);
    if (level == 0)
        return add_prose(self, line);
    char *title = strndup(line + level + 1, strcspn(line + level + 1, "\n"));
    if (level > 1)
        write_heading(self, level, title);
    free(title);
    return next_line(line);
}

void sheet_add(sheet *self, const char *source, const char *markdown)
{
    self->source = source;
    char *text = text_replace(markdown, "\r\n", "\n");
    for (const char *line = text; *line;)
        line = add_block(self, line);
    fputc('\n', self->out);
    free(text);
}
