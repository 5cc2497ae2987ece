#include "book/sheet.h"

#include "base/text.h"
#include "os/files.h"

#include <cmark-gfm-core-extensions.h>

static const char listing_marker[] = "<!-- listing: ";

/** Writes text in which nothing means anything to HTML, Markdown or Doxygen, between two tags. */
static void write_inert(sheet *self, const char *before, const char *text, const char *after)
{
    g_string_append(self->text, before);
    for (; *text; text++) {
        if (g_ascii_ispunct(*text) && !strchr(".,;:()=+?!-'", *text))
            g_string_append_printf(self->text, "&#%d;", *text);
        else
            g_string_append_c(self->text, *text == '\n' ? ' ' : *text);
    }
    g_string_append(self->text, after);
}

/** Doxygen allows no markup in the title of a page or a section. */
static void write_title(sheet *self, const char *title)
{
    for (const char *at = title; *at; at++) {
        if (strchr("\\@&$#<>%\"", *at) || (g_str_has_prefix(at, "--") && at[2] != '-'))
            g_string_append_c(self->text, '\\');
        if (*at != '`')
            g_string_append_c(self->text, *at == '\n' ? ' ' : *at);
    }
}

static void write_inline(sheet *self, cmark_node *node);

static void write_inlines(sheet *self, const char *before, cmark_node *parent, const char *after)
{
    g_string_append(self->text, before);
    for (cmark_node *node = cmark_node_first_child(parent); node; node = cmark_node_next(node))
        write_inline(self, node);
    g_string_append(self->text, after);
}

static void write_link(sheet *self, cmark_node *link)
{
    g_autofree char *address = address_resolve(self->book, self->source, cmark_node_get_url(link));
    if (!address) {
        write_inlines(self, "", link, "");
    } else if (cmark_node_get_type(link) == CMARK_NODE_IMAGE) {
        g_autofree char *description = markdown_words(link);
        write_inert(self, "<span class=\"picture\"><img src=\"", address, "\"");
        write_inert(self, " alt=\"", description, "\"/></span>");
    } else {
        write_inert(self, "<a href=\"", address, "\"");
        write_inlines(self, ">", link, "</a>");
    }
}

static void write_inline(sheet *self, cmark_node *node)
{
    cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE)
        write_link(self, node);
    else if (type == CMARK_NODE_EMPH)
        write_inlines(self, "<em>", node, "</em>");
    else if (type == CMARK_NODE_STRONG)
        write_inlines(self, "<b>", node, "</b>");
    else if (type == CMARK_NODE_CODE)
        write_inert(self, "<code>", cmark_node_get_literal(node), "</code>");
    else if (cmark_node_get_literal(node))
        write_inert(self, "", cmark_node_get_literal(node), "");
    else
        g_string_append(self->text, type == CMARK_NODE_LINEBREAK ? "<br/>" : " ");
}

static void write_heading(sheet *self, cmark_node *heading)
{
    int level = cmark_node_get_heading_level(heading);
    g_autofree char *title = markdown_words(heading);
    if (level == 1)
        return;
    if (self->is_folded || level > 3 ||
        cmark_node_get_type(cmark_node_parent(heading)) != CMARK_NODE_DOCUMENT) {
        write_inert(self, "\n\\htmlonly[block]\n<h3>", title, "</h3>\n\\endhtmlonly\n\n");
        return;
    }
    g_autofree char *plain = address_id(self->id, title);
    char *label = g_strdup(plain);
    for (unsigned repeat = 1; g_hash_table_contains(self->labels, label); repeat++) {
        g_free(label);
        label = g_strdup_printf("%s-%u", plain, repeat);
    }
    bool is_subsection = level == 3 && g_hash_table_size(self->labels) > 0;
    g_hash_table_add(self->labels, label);
    g_string_append_printf(self->text, "\n\\%ssection %s ", is_subsection ? "sub" : "", label);
    write_title(self, title);
    g_string_append(self->text, "\n\n");
}

/** Saves a file for Doxygen, and returns its new name. */
static char *save(book *whole, const char *name, const char *suffix, const char *text)
{
    char *numbered = g_strdup_printf("%04u-%s%s", whole->files++, name, suffix);
    g_autofree char *path = g_build_filename(whole->pages, numbered, NULL);
    file_write_text(path, text, whole->why);
    return numbered;
}

static char *plain_block(const char *code, bool is_diff)
{
    GString *html = g_string_new("<pre class=\"fragment\">");
    g_autofree char *escaped = g_markup_escape_text(code, -1);
    g_auto(GStrv) lines = g_strsplit(escaped, "\n", -1);
    for (char **line = lines; line[0] && line[1]; line++) {
        const char *change = **line == '+' ? "ins" : "del";
        const char *tag = is_diff && strspn(*line, "+-") ? change : "span";
        g_string_append_printf(html, "<%s>%s</%s>\n", tag, *line, tag);
    }
    return g_string_free(g_string_append(html, "</pre>\n"), false);
}

static void write_code(sheet *self, const char *info, const char *code)
{
    g_autofree char *language = g_strndup(info, strcspn(info, " "));
    bool is_c = strcmp(language, "c") == 0 || strcmp(language, "cpp") == 0 ||
                g_str_has_prefix(language, "cu");
    g_autofree char *html = is_c ? NULL : plain_block(code, strcmp(language, "diff") == 0);
    g_autofree char *name = save(self->book, "code", is_c ? ".c" : ".html", is_c ? code : html);
    g_string_append_printf(self->text, "\n\\%s %s\n\n", is_c ? "include" : "htmlinclude[block]",
                           name);
}

void sheet_add_listing(sheet *self, const char *target)
{
    g_autofree char *path = address_locate(self->book, self->source, target);
    g_autofree char *code = path ? file_read(path, NULL, self->book->why) : NULL;
    if (code)
        write_code(self, "c", code);
}

/** The text after a listing's marker, if the block is one; or else NULL. */
static const char *listing_named(cmark_node *block)
{
    bool is_marker = cmark_node_get_type(block) == CMARK_NODE_HTML_BLOCK &&
                     g_str_has_prefix(cmark_node_get_literal(block), listing_marker);
    return is_marker ? cmark_node_get_literal(block) + strlen(listing_marker) : NULL;
}

static void write_html_block(sheet *self, cmark_node *block)
{
    const char *html = cmark_node_get_literal(block), *name = listing_named(block);
    html += strspn(html, " ");
    if (name) {
        g_autofree char *target = g_strndup(name, strcspn(name, " \n"));
        sheet_add_listing(self, target);
    } else if (!g_str_has_prefix(html, "<!--")) {
        // With its first bracket escaped it is no block of HTML, but a paragraph.
        g_autofree char *escaped = g_strconcat("\\", html, NULL);
        sheet_add(self, escaped);
    }
}

static void write_table(sheet *self, cmark_node *table)
{
    const uint8_t *alignments = cmark_gfm_extensions_get_table_alignments(table);
    for (cmark_node *row = cmark_node_first_child(table); row; row = cmark_node_next(row)) {
        for (cmark_node *cell = cmark_node_first_child(row); cell; cell = cmark_node_next(cell))
            write_inlines(self, "| \\htmlonly ", cell, "\\endhtmlonly ");
        g_string_append(self->text, "|\n");
        if (cmark_node_previous(row))
            continue;
        for (size_t i = 0; i < cmark_gfm_extensions_get_table_columns(table); i++)
            g_string_append_printf(self->text, "| %c-%c ",
                                   alignments[i] == 'l' || alignments[i] == 'c' ? ':' : '-',
                                   alignments[i] == 'r' || alignments[i] == 'c' ? ':' : '-');
        g_string_append(self->text, "|\n");
    }
    g_string_append_c(self->text, '\n');
}

static void write_container(sheet *self, const char *tag, cmark_node *parent)
{
    g_string_append_printf(self->text, "<%s", tag);
    if (cmark_node_get_list_start(parent) > 1)
        g_string_append_printf(self->text, " start=\"%d\"", cmark_node_get_list_start(parent));
    g_string_append(self->text, ">");
    sheet_add_blocks(self, cmark_node_first_child(parent), NULL);
    // A blank line at either end would make Doxygen add an empty paragraph.
    if (g_str_has_suffix(self->text->str, "\n\n"))
        g_string_truncate(self->text, self->text->len - 1);
    g_string_append_printf(self->text, "</%s>\n%s", tag, strcmp(tag, "li") == 0 ? "" : "\n");
}

static void write_block(sheet *self, cmark_node *block)
{
    switch (cmark_node_get_type(block)) {
    case CMARK_NODE_PARAGRAPH:
        write_inlines(self, "\\htmlonly ", block, "\\endhtmlonly\n\n");
        break;
    case CMARK_NODE_HEADING:
        write_heading(self, block);
        break;
    case CMARK_NODE_CODE_BLOCK:
        // The file itself has taken the place of the text's copy of it.
        if (!listing_named(cmark_node_previous(block)))
            write_code(self, cmark_node_get_fence_info(block), cmark_node_get_literal(block));
        break;
    case CMARK_NODE_HTML_BLOCK:
        write_html_block(self, block);
        break;
    case CMARK_NODE_LIST:
        write_container(self, cmark_node_get_list_type(block) == CMARK_BULLET_LIST ? "ul" : "ol",
                        block);
        break;
    case CMARK_NODE_ITEM:
        write_container(self, "li", block);
        break;
    case CMARK_NODE_BLOCK_QUOTE:
        write_container(self, "blockquote", block);
        break;
    case CMARK_NODE_THEMATIC_BREAK:
        sheet_add_html(self, "<hr/>");
        break;
    default: // An extension's nodes have no constant.
        write_table(self, block);
    }
}

sheet sheet_open(book *whole, const char *id, const char *title, const char *source)
{
    sheet self = {whole, id, source, .text = g_string_new("# "),
                  .labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    write_title(&self, title);
    g_string_append_printf(self.text, " {#%s}\n\n", strcmp(id, "index") == 0 ? "mainpage" : id);
    return self;
}

void sheet_add_blocks(sheet *self, cmark_node *first, const cmark_node *end)
{
    for (cmark_node *block = first; block != end; block = cmark_node_next(block))
        write_block(self, block);
}

void sheet_add(sheet *self, const char *markdown)
{
    g_autoptr(cmark_node) document = markdown_parse(markdown);
    sheet_add_blocks(self, cmark_node_first_child(document), NULL);
}

void sheet_add_html(sheet *self, const char *format, ...)
{
    g_autofree char *html = TEXT_OF_ARGUMENTS(format);
    g_string_append_printf(self->text, "\n\\htmlonly[block]\n%s\n\\endhtmlonly\n\n", html);
}

void sheet_fold(sheet *self, const char *summary)
{
    self->is_folded = summary != NULL;
    if (summary)
        write_inert(self, "\n\\htmlonly[block]\n<details class=\"fold\"><summary>", summary,
                    "</summary>\n\\endhtmlonly\n\n");
    else
        sheet_add_html(self, "</details>");
}

void sheet_close(sheet *self)
{
    g_free(save(self->book, self->id, ".md", self->text->str));
    g_string_free(self->text, true);
    g_hash_table_unref(self->labels);
}
