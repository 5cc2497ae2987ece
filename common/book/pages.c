#include "book/pages.h"

#include "base/text.h"
#include "book/contents.h"
#include "book/figures.h"
#include "book/sheet.h"
#include "os/files.h"

/** These come before the chapters, and the rest of docs/ after them. */
static const char *const leading_documents[] = {"course.md", "symptoms.md", "primer.md", NULL};
/** A chapter's picture goes before this heading, and so after its diagnosis. */
static const char after_the_run[] = "On a real GPU";

static cmark_node *parse_file(const book *self, const char *path)
{
    g_autofree char *text = file_read(path, NULL, self->why);
    return markdown_parse(text ? text : "");
}

/** A new copy of the title that a document starts with; of `otherwise` if it has none. */
static char *title_of(cmark_node *document, const char *otherwise)
{
    cmark_node *first = cmark_node_first_child(document);
    return cmark_node_get_heading_level(first) == 1 ? markdown_words(first) : g_strdup(otherwise);
}

static void add_figure(sheet *page, const char *name, const char *caption)
{
    sheet_add_html(page,
                   "<figure><figcaption>%s</figcaption><a class=\"picture\" href=\"%s\">"
                   "<img src=\"%s\" alt=\"%s\"/></a></figure>",
                   caption, name, name, caption);
}

static void add_text_and_picture(sheet *page, const chapter *lesson)
{
    g_autoptr(cmark_node) text = parse_file(page->book, page->source);
    g_autofree char *picture = figure_name(lesson, false);
    cmark_node *rest = cmark_node_first_child(text);
    for (; rest; rest = cmark_node_next(rest)) {
        g_autofree char *words = markdown_words(rest);
        if (cmark_node_get_heading_level(rest) == 2 && g_str_has_prefix(words, after_the_run))
            break;
    }
    sheet_add_blocks(page, cmark_node_first_child(text), rest);
    if (picture)
        add_figure(page, picture, "Drawn from that run");
    sheet_add_blocks(page, rest, NULL);
}

static void add_files_and_hints(sheet *page, const chapter *lesson)
{
    static const char *const summaries[] = {"Hint 1: where to look", "Hint 2: why it happens",
                                            "Hint 3: what to change"};
    g_auto(GStrv) names = NULL;
    folder_list(&names, lesson->folder, ".h");
    folder_list(&names, lesson->folder, ".c");
    sheet_add(page, "## The other files");
    for (char **name = names; name && *name; name++) {
        sheet_fold(page, *name);
        sheet_add_listing(page, *name);
        sheet_fold(page, NULL);
    }
    sheet_add(page, "## Hints");
    for (size_t i = 0; lesson->hints[i] && i < COUNT_OF(summaries); i++) {
        sheet_fold(page, summaries[i]);
        sheet_add(page, lesson->hints[i]);
        sheet_fold(page, NULL);
    }
}

static void add_solution(sheet *page, const chapter *lesson)
{
    g_autoptr(cmark_node) text = parse_file(page->book, page->source);
    g_autofree char *buggy = figure_name(lesson, false), *fixed = figure_name(lesson, true);
    sheet_add(page, "## The solution");
    sheet_fold(page, "Show the fix, and the fixes that only look right");
    if (fixed) {
        sheet_add_html(page, "<div class=\"pair\">");
        add_figure(page, buggy, "With the bug");
        add_figure(page, fixed, "With the fix");
        sheet_add_html(page, "</div>");
    }
    sheet_add_blocks(page, cmark_node_first_child(text), NULL);
    sheet_fold(page, NULL);
}

static void add_neighbour(sheet *page, const char *label, const chapter *other)
{
    g_autofree char *title = markdown_text(other->title);
    g_autofree char *line = text_format("%s: [%02u. %s](<../../chapters/%s/README.md>)", label,
                                        other->number, title, other->id);
    sheet_add(page, line);
}

static void write_chapter(book *self, const chapter *lesson)
{
    g_autofree char *id = address_id("chapter", lesson->id);
    g_autofree char *title = text_format("%02u. %s", lesson->number, lesson->title);
    g_autofree char *text = g_build_filename("chapters", lesson->id, "README.md", NULL);
    g_autofree char *solution = g_build_filename("solutions", lesson->id, "README.md", NULL);
    sheet page = sheet_open(self, id, title, text);
    add_text_and_picture(&page, lesson);
    add_files_and_hints(&page, lesson);
    if (lesson->solution) {
        page.source = solution;
        add_solution(&page, lesson);
    }
    sheet_add_html(&page, "<nav class=\"turn\">");
    if (lesson > self->chapters->chapters)
        add_neighbour(&page, "Previous", lesson - 1);
    if (lesson + 1 < self->chapters->chapters + self->chapters->count)
        add_neighbour(&page, "Next", lesson + 1);
    sheet_add_html(&page, "</nav>");
    sheet_close(&page);
}

static void write_part(book *self, const part *run)
{
    g_autofree char *id = address_id("part", run->name);
    g_autofree char *description = markdown_text(run->description ? run->description : "");
    sheet page = sheet_open(self, id, run->name, "chapters/parts.json");
    sheet_add(&page, description);
    for (const chapter *lesson = run->first; lesson < run->first + run->count; lesson++) {
        g_autofree char *child = address_id("chapter", lesson->id);
        g_autofree char *title = markdown_text(lesson->title);
        g_autofree char *summary = markdown_text(lesson->summary);
        g_autofree char *entry = text_format("**%s.** %s", title, summary);
        g_string_append_printf(page.text, "\\subpage %s \"Chapter %02u\": ", child, lesson->number);
        sheet_add(&page, entry);
    }
    sheet_close(&page);
    for (size_t i = 0; i < run->count; i++)
        write_chapter(self, run->first + i);
}

static void write_document(book *self, const char *name)
{
    g_autofree char *path = g_build_filename("docs", name, NULL);
    g_autofree char *text = contents_read(self, path);
    g_autoptr(cmark_node) document = markdown_parse(text);
    g_autofree char *id = address_id_of_document(name), *title = title_of(document, name);
    sheet page = sheet_open(self, id, title, path);
    sheet_add_blocks(&page, cmark_node_first_child(document), NULL);
    sheet_close(&page);
}

/** The rest of docs/: in the order that the front page first links to them, then by name. */
static void write_manual(book *self, cmark_node *front)
{
    g_auto(GStrv) all = NULL, wanted = NULL, names = NULL;
    for (g_autoptr(cmark_iter) walk = cmark_iter_new(front);
         cmark_iter_next(walk) != CMARK_EVENT_DONE;) {
        const char *target = cmark_node_get_url(cmark_iter_get_node(walk));
        if (target && g_str_has_prefix(target, "docs/"))
            strings_format(&wanted, "%.*s", (int)strcspn(path_name(target), "#"),
                           path_name(target));
    }
    folder_list(&all, "docs", ".md");
    folder_list(&wanted, "docs", ".md");

    sheet page = sheet_open(self, "manual", "The manual", "docs");
    for (char **name = wanted; name && *name; name++) {
        if (!strings_contain(&all, *name) || strings_contain(&names, *name) ||
            g_strv_contains(leading_documents, *name))
            continue;
        g_autofree char *child = address_id_of_document(*name);
        g_string_append_printf(page.text, "- \\subpage %s\n", child);
        STRINGS_ADD(&names, *name);
    }
    sheet_close(&page);
    for (char **name = names; name && *name; name++)
        write_document(self, *name);
}

static void write_front(book *self, cmark_node *front)
{
    g_autofree char *title = title_of(front, "Pitfalls");
    sheet page = sheet_open(self, "index", title, "README.md");
    sheet_add_html(&page, "<nav class=\"doors\"><a href=\"guide-primer.html\">Primer</a>"
                          "<a href=\"guide-course.html\">Chapters</a>"
                          "<a href=\"guide-symptoms.html\">Index by symptom</a>"
                          "<a href=\"manual.html\">Manual</a>"
                          "<a href=\"files.html\">API</a></nav>");
    sheet_add_blocks(&page, cmark_node_first_child(front), NULL);
    sheet_close(&page);
}

bool pages_write(book self, const char *folder)
{
    g_autofree char *pages = g_build_filename(folder, "pages", NULL);
    g_autofree char *html = g_build_filename(folder, "html", NULL);
    if (!folder_make(pages, self.why) || !folder_make(html, self.why))
        return false;
    self.pages = pages;
    self.html = html;
    g_autoptr(cmark_node) front = parse_file(&self, "README.md");
    write_front(&self, front);
    for (const char *const *name = leading_documents; *name; name++)
        write_document(&self, *name);
    for (size_t i = 0; i < self.chapters->part_count; i++)
        write_part(&self, &self.chapters->parts[i]);
    write_manual(&self, front);
    return !self.why->message && figures_write(self.home, self.chapters, html, self.why);
}
