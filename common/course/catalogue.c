#include "course/catalogue.h"

#include "base/text.h"
#include "os/files.h"

#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

static void chapter_clear(chapter *self)
{
    char *owned[] = {self->id,   self->folder,       self->source,  self->header,
                     self->main, self->tests_folder, self->solution};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
    strings_clear(&self->hints);
    json_decref(self->metadata);
}

static bool read_metadata(chapter *self, const char *path, failure *why)
{
    json_error_t error;
    self->metadata = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!self->metadata)
        return fail(why, STATUS_USAGE, "%s:%d: %s", path, error.line, error.text);
    if (json_unpack_ex(self->metadata, &error, 0, "{ss ss ss ss}", "title", &self->title, "part",
                       &self->part, "summary", &self->summary, "exercise", &self->exercise) != 0)
        return fail(why, STATUS_USAGE, "%s: %s", path, error.text);
    strings_from_json(&self->hints, json_object_get(self->metadata, "hints"));
    return true;
}

static void locate_files(chapter *self, const char *data)
{
    self->source = text_format("%s/%s.cu", self->folder, self->exercise);
    self->header = text_format("%s/%s.h", self->folder, self->exercise);
    self->main = path_join(self->folder, "main.c");
    self->tests_folder = text_format("%s/tests/chapters/%s", data, self->id);
    char *solution = text_format("%s/solutions/%s/%s.cu", data, self->id, self->exercise);
    self->solution = file_exists(solution) ? g_strdup(solution) : NULL;
    free(solution);
}

/** A folder without a chapter.json is no chapter, and no error. */
static bool add_chapter(catalogue *self, const char *data, const char *id, failure *why)
{
    chapter lesson = {.id = g_strdup(id), .number = (unsigned)strtoul(id, NULL, 10)};
    lesson.folder = text_format("%s/chapters/%s", data, id);
    char *path = path_join(lesson.folder, "chapter.json");
    bool present = file_exists(path);
    bool read = present && read_metadata(&lesson, path, why);
    free(path);
    if (!read) {
        chapter_clear(&lesson);
        return !present;
    }
    locate_files(&lesson, data);
    APPEND(self->chapters, self->count, lesson);
    return true;
}

bool catalogue_load(catalogue *self, const char *data, failure *why)
{
    *self = (catalogue){0};
    char *folder = path_join(data, "chapters");
    GStrv names = NULL;
    folder_list(&names, folder, "");
    bool loaded = true;
    for (size_t i = 0; i < strings_count(names) && loaded; i++)
        loaded = add_chapter(self, data, names[i], why);
    if (loaded && self->count == 0)
        loaded = fail(why, STATUS_UNJUDGED, "there are no chapters in %s", folder);
    strings_clear(&names);
    free(folder);
    return loaded;
}

static bool is_called(const chapter *self, const char *name, size_t length)
{
    if (length > 0 && strspn(name, digits) == length)
        return strtoull(name, NULL, 10) == self->number;
    const char *slug = self->id + strspn(self->id, digits);
    const char *whole = strspn(name, digits) ? self->id : slug + (*slug == '-');
    return strlen(whole) == length && strncmp(whole, name, length) == 0;
}

const chapter *catalogue_find(const catalogue *self, const char *name, failure *why)
{
    // A shell completes a folder's name with a slash.
    size_t length = strlen(name) - (size_t)g_str_has_suffix(name, "/");
    for (size_t i = 0; i < self->count; i++)
        if (is_called(&self->chapters[i], name, length))
            return &self->chapters[i];
    fail(why, STATUS_USAGE, "there is no chapter '%s'. `pitfalls list` shows them all%s.", name,
         g_str_has_suffix(name, ".cu") ? ", and `pitfalls diagnose` takes a file" : "");
    return NULL;
}

const chapter *catalogue_teacher_of(const catalogue *self, const char *subject)
{
    const chapter *teacher = NULL;
    for (size_t i = 0; i < self->count && !teacher; i++) {
        GStrv subjects = NULL;
        strings_from_json(&subjects, json_object_get(self->chapters[i].metadata, "teaches"));
        teacher = strings_contain(&subjects, subject) ? &self->chapters[i] : NULL;
        strings_clear(&subjects);
    }
    return teacher;
}

const chapter *catalogue_teacher(const catalogue *self, const finding *item)
{
    char *exact = text_format("%s/%s", item->kind, item->topic ? item->topic : "");
    const chapter *teacher = catalogue_teacher_of(self, exact);
    free(exact);
    return teacher ? teacher : catalogue_teacher_of(self, item->kind);
}

void catalogue_link(const catalogue *self, finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        finding *item = findings->items[i];
        const chapter *teacher = catalogue_teacher(self, item);
        free(item->chapter);
        item->chapter = teacher ? g_strdup(teacher->id) : NULL;
    }
}

void catalogue_clear(catalogue *self)
{
    for (size_t i = 0; i < self->count; i++)
        chapter_clear(&self->chapters[i]);
    free(self->chapters);
    *self = (catalogue){0};
}
