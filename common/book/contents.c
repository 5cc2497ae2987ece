#include "book/contents.h"

#include "answer/terms.h"
#include "base/text.h"
#include "os/files.h"
#include "render/markdown.h"

#include <stdlib.h>
#include <string.h>

static const char opening[] = "\n<!-- contents: ", ending[] = "<!-- end of contents -->";

/** A behaviour is listed under the first heading that has one of its concepts. */
static const struct {
    const char *heading;
    const char *concepts;
} groups[] = {
    {"It hangs", "=hang"},
    {"It is slow, or its timing is odd", "=slow =instant =profiler =bandwidth =measured"},
    {"It crashes, or a call fails", "=crash =segfault =call-fails"},
    {"It changes from run to run", "=varying =again"},
    {"Wrong results, and the rest", ""},
};

/** What a list is made from. */
typedef struct lister {
    FILE *out;
    const catalogue *chapters;
    const char *tables;
    failure *why;
} lister;

static void write_text(FILE *out, const char *text)
{
    char *safe = markdown_text(text);
    char *cell = text_replace(safe, "|", "\\|");
    fputs(cell, out);
    free(cell);
    free(safe);
}

static void write_link(FILE *out, const chapter *lesson, bool with_name)
{
    fprintf(out, "[%.*s](../chapters/%s/README.md)", (int)strcspn(lesson->id, with_name ? "" : "-"),
            lesson->id, lesson->id);
}

static GStrv listed(const chapter *lesson, const char *key)
{
    GStrv items = NULL;
    strings_from_json(&items, json_object_get(lesson->metadata, key));
    return items;
}

/** A table's row, which names those of the chapter's foundations that are not in `met`. */
static void write_chapter(const lister *self, const chapter *lesson, const GStrv *met)
{
    fputs("| ", self->out);
    write_link(self->out, lesson, true);
    fputs(" | ", self->out);
    write_text(self->out, lesson->summary);
    fputs(" |", self->out);
    GStrv bases = listed(lesson, "builds_on");
    for (size_t i = 0; i < strings_count(bases); i++) {
        const chapter *base = catalogue_find(self->chapters, bases[i], self->why);
        if (base && !strings_contain(met, base->id)) {
            fputc(' ', self->out);
            write_link(self->out, base, false);
        }
    }
    fputs(" |\n", self->out);
    strings_clear(&bases);
}

static void list_chapters(const lister *self)
{
    const chapter *all = self->chapters->chapters;
    for (size_t i = 0; i < self->chapters->count; i++) {
        if (i == 0 || strcmp(all[i].part, all[i - 1].part) != 0)
            fprintf(self->out, "\n### %s\n\n| chapter | what you see | builds on |\n%s",
                    all[i].part, "| --- | --- | --- |\n");
        write_chapter(self, &all[i], &(GStrv){NULL});
    }
}

/** Fails if a chapter comes before one that it builds on, or, unless it `may_skip`, without it. */
static void check_step(const lister *self, const chapter *lesson, const GStrv *path,
                       const GStrv *met, bool may_skip)
{
    GStrv bases = listed(lesson, "builds_on");
    for (size_t i = 0; i < strings_count(bases); i++)
        if (!strings_contain(met, bases[i]) && (!may_skip || strings_contain(path, bases[i])))
            fail(self->why, STATUS_FAILED, "a path has %s without %s before it", lesson->id,
                 bases[i]);
    strings_clear(&bases);
}

static void list_path(const lister *self, char *const *names, bool may_skip)
{
    GStrv path = NULL, met = {0};
    for (; *names; names++) {
        const chapter *lesson = catalogue_find(self->chapters, *names, self->why);
        STRINGS_ADD(&path, lesson ? lesson->id : NULL);
    }
    fputs(may_skip ? "\n| chapter | what you see | takes for granted |\n| --- | --- | --- |\n"
                   : "\n",
          self->out);
    for (size_t i = 0; i < strings_count(path); i++) {
        const chapter *lesson = catalogue_find(self->chapters, path[i], NULL);
        check_step(self, lesson, &path, &met, may_skip);
        if (may_skip) {
            write_chapter(self, lesson, &met);
        } else {
            fputs("- ", self->out);
            write_link(self->out, lesson, true);
            fputs(": ", self->out);
            write_text(self->out, lesson->title);
            fputc('\n', self->out);
        }
        STRINGS_ADD(&met, lesson->id);
    }
    strings_clear(&path);
    strings_clear(&met);
}

static int alphabetically(const void *left, const void *right)
{
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    return strcasecmp(a, b) ? strcasecmp(a, b) : strcmp(a, b);
}

static void write_error(const lister *self, const char *error)
{
    char *span = markdown_span(error);
    char *cell = text_replace(span, "|", "\\|");
    fprintf(self->out, "| %s |", cell);
    const char *gap = " ";
    for (size_t i = 0; i < self->chapters->count; i++) {
        GStrv errors = listed(&self->chapters->chapters[i], "errors");
        if (strings_contain(&errors, error)) {
            fputs(gap, self->out);
            write_link(self->out, &self->chapters->chapters[i], true);
            gap = ", ";
        }
        strings_clear(&errors);
    }
    fputs(" |\n", self->out);
    free(cell);
    free(span);
}

static void list_errors(const lister *self)
{
    GStrv all = NULL;
    for (size_t i = 0; i < self->chapters->count; i++)
        strings_from_json(&all, json_object_get(self->chapters->chapters[i].metadata, "errors"));
    if (strings_count(all))
        qsort(all, strings_count(all), sizeof *all, alphabetically);
    fputs("\n| error text | chapters |\n| --- | --- |\n", self->out);
    for (size_t i = 0; i < strings_count(all); i++)
        if (i == 0 || strcmp(all[i], all[i - 1]) != 0)
            write_error(self, all[i]);
    strings_clear(&all);
}

static size_t group_of(const char *symptom, const vocabulary *known)
{
    terms found = terms_of(symptom, known);
    size_t group = COUNT_OF(groups) - 1;
    for (size_t i = group; i-- > 0;) {
        GStrv concepts = NULL;
        strings_split(&concepts, groups[i].concepts, " ");
        for (size_t j = 0; j < strings_count(concepts); j++)
            group = strings_contain(&found.concepts, concepts[j]) ? i : group;
        strings_clear(&concepts);
    }
    terms_clear(&found);
    return group;
}

static void list_group(const lister *self, size_t group, const vocabulary *known)
{
    fprintf(self->out, "\n### %s\n\n| what you see | chapter |\n| --- | --- |\n",
            groups[group].heading);
    for (size_t i = 0; i < self->chapters->count; i++) {
        GStrv symptoms = listed(&self->chapters->chapters[i], "symptoms");
        for (size_t j = 0; j < strings_count(symptoms); j++) {
            if (group_of(symptoms[j], known) != group)
                continue;
            fputs("| ", self->out);
            write_text(self->out, symptoms[j]);
            fputs(" | ", self->out);
            write_link(self->out, &self->chapters->chapters[i], true);
            fputs(" |\n", self->out);
        }
        strings_clear(&symptoms);
    }
}

static void list_behaviours(const lister *self)
{
    vocabulary known;
    if (vocabulary_load(&known, self->tables, self->why))
        for (size_t group = 0; group < COUNT_OF(groups); group++)
            list_group(self, group, &known);
    vocabulary_clear(&known);
}

static void write_list(const lister *self, const char *request)
{
    char *line = strndup(request, strcspn(request, "-\n"));
    GStrv words = NULL;
    strings_split(&words, line, " ");
    const char *what = strings_count(words) ? words[0] : "";
    if (strcmp(what, "chapters") == 0)
        list_chapters(self);
    else if (strcmp(what, "errors") == 0)
        list_errors(self);
    else if (strcmp(what, "behaviours") == 0)
        list_behaviours(self);
    else if (strcmp(what, "course") == 0 || strcmp(what, "selection") == 0)
        list_path(self, words + 1, strcmp(what, "selection") == 0);
    else
        fail(self->why, STATUS_FAILED, "there are no contents called '%s'", what);
    fputc('\n', self->out);
    strings_clear(&words);
    free(line);
}

char *contents_read(const char *path, const installation *home, const catalogue *chapters,
                    failure *why)
{
    char *text = file_read(path, NULL, why);
    char *renewed;
    size_t size;
    lister self = {text_stream(&renewed, &size), chapters, home->tables, why};
    const char *rest = text ? text : "";
    for (const char *open; (open = strstr(rest, opening));) {
        const char *close = strstr(open, ending);
        if (!close) {
            fail(why, STATUS_FAILED, "%s: a list has no %s", path, ending);
            break;
        }
        fprintf(self.out, "%.*s\n", (int)(strchrnul(open + 1, '\n') - rest), rest);
        write_list(&self, open + strlen(opening));
        rest = close;
    }
    fputs(rest, self.out);
    fclose(self.out);
    free(text);
    return renewed;
}
