#include "book/pages.h"

#include "base/text.h"
#include "book/contents.h"
#include "book/figures.h"
#include "book/sheet.h"
#include "os/files.h"
#include "render/markdown.h"

#include <stdlib.h>
#include <string.h>

/** These come before the chapters, and the rest of docs/ after them. */
static const char *const leading_documents[] = {"course.md", "symptoms.md", "primer.md"};
/** A chapter's picture goes before this heading, and so after its diagnosis. */
static const char after_the_run[] = "\n## On a real GPU";

static char *read_text(const site *book, const char *path)
{
    char *text = file_read(path, NULL, book->why);
    return text ? text : g_strdup("");
}

static void write_figure(FILE *out, const char *name, const char *caption)
{
    inline_write_html(out,
                      "<figure><figcaption>%s</figcaption><a class=\"picture\" href=\"%s\">"
                      "<img src=\"%s\" alt=\"%s\"/></a></figure>",
                      caption, name, name, caption);
}

static void add_text_and_picture(sheet *page, const chapter *lesson)
{
    char *path = text_format("chapters/%s/README.md", lesson->id);
    char *text = read_text(page->book, path);
    const char *rest = strstr(text, after_the_run);
    char *first = strndup(text, rest ? (size_t)(rest - text) : strlen(text));
    char *picture = figure_name(lesson, false);
    sheet_add(page, path, first);
    if (picture)
        write_figure(page->out, picture, "Drawn from that run");
    sheet_add(page, path, rest ? rest : "");
    free(picture);
    free(first);
    free(text);
    free(path);
}

static void open_fold(sheet *page, const char *summary)
{
    inline_write_html(page->out, "<details class=\"fold\"><summary>%s</summary>", summary);
    page->is_folded = true;
}

static void close_fold(sheet *page)
{
    inline_write_html(page->out, "</details>");
    page->is_folded = false;
}

static void add_other_files(sheet *page, const chapter *lesson)
{
    char *path = text_format("chapters/%s/README.md", lesson->id);
    GStrv names = NULL;
    folder_list(&names, lesson->folder, ".h");
    folder_list(&names, lesson->folder, ".c");
    sheet_add(page, path, "## The other files");
    for (size_t i = 0; i < strings_count(names); i++) {
        char *summary = inline_inert(names[i], strlen(names[i]));
        char *listing = text_format("<!-- listing: %s -->", names[i]);
        open_fold(page, summary);
        sheet_add(page, path, listing);
        close_fold(page);
        free(listing);
        free(summary);
    }
    strings_clear(&names);
    free(path);
}

static void add_hints(sheet *page, const chapter *lesson)
{
    static const char *const summaries[] = {"Hint 1: where to look", "Hint 2: why it happens",
                                            "Hint 3: what to change"};
    char *path = text_format("chapters/%s/chapter.json", lesson->id);
    sheet_add(page, path, "## Hints");
    for (size_t i = 0; i < strings_count(lesson->hints) && i < COUNT_OF(summaries); i++) {
        open_fold(page, summaries[i]);
        sheet_add(page, path, lesson->hints[i]);
        close_fold(page);
    }
    free(path);
}

static void add_solution(sheet *page, const chapter *lesson)
{
    char *path = text_format("solutions/%s/README.md", lesson->id);
    char *text = read_text(page->book, path);
    char *buggy = figure_name(lesson, false), *fixed = figure_name(lesson, true);
    sheet_add(page, path, "## The solution");
    open_fold(page, "Show the fix, and the fixes that only look right");
    if (fixed) {
        inline_write_html(page->out, "<div class=\"pair\">");
        write_figure(page->out, buggy, "With the bug");
        write_figure(page->out, fixed, "With the fix");
        inline_write_html(page->out, "</div>");
    }
    sheet_add(page, path, text);
    close_fold(page);
    free(fixed);
    free(buggy);
    free(text);
    free(path);
}

static void add_neighbour(sheet *page, const char *label, const chapter *other)
{
    char *title = markdown_text(other->title);
    char *line =
        text_format("%s: [%02u. %s](%s/README.md)", label, other->number, title, other->id);
    sheet_add(page, "chapters/.", line);
    free(line);
    free(title);
}

static void write_chapter(site *book, size_t index)
{
    const chapter *lesson = &book->chapters->chapters[index];
    char *id = sheet_id("chapter", lesson->id);
    char *title = text_format("%02u. %s", lesson->number, lesson->title);
    sheet page;
    sheet_open(&page, book, id, title);
    add_text_and_picture(&page, lesson);
    add_other_files(&page, lesson);
    add_hints(&page, lesson);
    if (lesson->solution)
        add_solution(&page, lesson);
    inline_write_html(page.out, "<nav class=\"turn\">");
    if (index > 0)
        add_neighbour(&page, "Previous", lesson - 1);
    if (index + 1 < book->chapters->count)
        add_neighbour(&page, "Next", lesson + 1);
    inline_write_html(page.out, "</nav>");
    sheet_close(&page);
    free(title);
    free(id);
}

/** Writes the part that starts at a chapter, and returns where the next one starts. */
static size_t write_part(site *book, size_t first)
{
    const chapter *all = book->chapters->chapters;
    char *id = sheet_id("part", all[first].part);
    sheet page;
    sheet_open(&page, book, id, all[first].part);
    size_t end = first;
    for (; end < book->chapters->count && strcmp(all[end].part, all[first].part) == 0; end++) {
        char *child = sheet_id("chapter", all[end].id);
        char *title = markdown_text(all[end].title), *summary = markdown_text(all[end].summary);
        char *entry = text_format("**%s.** %s", title, summary);
        fprintf(page.out, "\\subpage %s \"Chapter %02u\": ", child, all[end].number);
        sheet_add(&page, "chapters/.", entry);
        free(entry);
        free(summary);
        free(title);
        free(child);
    }
    sheet_close(&page);
    for (size_t i = first; i < end; i++)
        write_chapter(book, i);
    free(id);
    return end;
}

static void write_document(site *book, const installation *home, const char *name)
{
    char *path = path_join("docs", name);
    char *text = contents_read(path, home, book->chapters, book->why);
    char *id = sheet_id_of_document(name), *title = sheet_title(text, name);
    sheet page;
    sheet_open(&page, book, id, title);
    sheet_add(&page, path, text);
    sheet_close(&page);
    free(title);
    free(id);
    free(text);
    free(path);
}

/** The rest of docs/: in the order that the front page first links to them, then by name. */
static GStrv manual_documents(const char *front)
{
    GStrv all = NULL, wanted = {0}, ordered = {0}, leading = {0};
    folder_list(&all, "docs", ".md");
    for (const char *at = front; (at = strstr(at, "(docs/")); at++)
        strings_format(&wanted, "%.*s", (int)strcspn(at + strlen("(docs/"), "#)"),
                       at + strlen("(docs/"));
    strings_extend(&wanted, &all);
    for (size_t i = 0; i < COUNT_OF(leading_documents); i++)
        STRINGS_ADD(&leading, leading_documents[i]);
    for (size_t i = 0; i < strings_count(wanted); i++)
        if (strings_contain(&all, wanted[i]) && !strings_contain(&leading, wanted[i]) &&
            !strings_contain(&ordered, wanted[i]))
            STRINGS_ADD(&ordered, wanted[i]);
    strings_clear(&leading);
    strings_clear(&wanted);
    strings_clear(&all);
    return ordered;
}

static void write_manual(site *book, const installation *home, const char *front)
{
    GStrv names = manual_documents(front);
    sheet page;
    sheet_open(&page, book, "manual", "The manual");
    for (size_t i = 0; i < strings_count(names); i++) {
        char *child = sheet_id_of_document(names[i]);
        fprintf(page.out, "- \\subpage %s\n", child);
        free(child);
    }
    sheet_close(&page);
    for (size_t i = 0; i < strings_count(names); i++)
        write_document(book, home, names[i]);
    strings_clear(&names);
}

static void write_front(site *book, const char *text)
{
    char *title = sheet_title(text, "Pitfalls");
    sheet page;
    sheet_open(&page, book, "index", title);
    inline_write_html(page.out, "<nav class=\"doors\"><a href=\"guide-primer.html\">Primer</a>"
                                "<a href=\"guide-course.html\">Chapters</a>"
                                "<a href=\"guide-symptoms.html\">Index by symptom</a>"
                                "<a href=\"manual.html\">Manual</a>"
                                "<a href=\"files.html\">API</a></nav>");
    sheet_add(&page, "README.md", text);
    sheet_close(&page);
    free(title);
}

bool pages_write(const installation *home, const catalogue *chapters, const char *folder,
                 failure *why)
{
    site book = {chapters, path_join(folder, "pages"), path_join(folder, "html"), 0, why};
    if (folder_make(book.pages, why) && folder_make(book.html, why)) {
        char *front = read_text(&book, "README.md");
        write_front(&book, front);
        for (size_t i = 0; i < COUNT_OF(leading_documents); i++)
            write_document(&book, home, leading_documents[i]);
        for (size_t next = 0; next < chapters->count;)
            next = write_part(&book, next);
        write_manual(&book, home, front);
        free(front);
    }
    bool written = !why->message && figures_write(home, chapters, book.html, why);
    free(book.pages);
    free(book.html);
    return written;
}
