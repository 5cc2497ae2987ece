#include "workspace/progress.h"

#include "os/digest.h"
#include "os/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

enum { FORMAT_VERSION = 1 };

static const char progress_file[] = WORKSPACE_STATE "/progress.json";

bool progress_read(progress *self, const workspace *place, failure *why)
{
    *self = (progress){.place = place};
    char *path = path_join(place->root, progress_file);
    self->record = file_exists(path) ? json_load_file(path, 0, NULL)
                                     : json_pack("{si s{}}", "version", FORMAT_VERSION, "chapters");
    json_int_t version = json_integer_value(json_object_get(self->record, "version"));
    bool usable = true;
    if (version > FORMAT_VERSION)
        usable = fail(why, STATUS_USAGE, "%s was written by a newer pitfalls; use that one", path);
    else if (version < 1 || !json_is_object(json_object_get(self->record, "chapters")))
        usable =
            fail(why, STATUS_USAGE,
                 "%s is damaged. Remove it and test your chapters again; your code is safe.", path);
    free(path);
    return usable;
}

bool progress_lock(progress *self, const workspace *place, failure *why)
{
    *self = (progress){0};
    char *path = path_join(place->root, WORKSPACE_STATE "/lock");
    FILE *lock = fopen(path, "ae");
    bool locked = (lock && flock(fileno(lock), LOCK_EX) == 0) ||
                  fail(why, STATUS_USAGE, "cannot lock %s: %s", path, strerror(errno));
    bool read = locked && progress_read(self, place, why);
    self->lock = lock;
    free(path);
    return read;
}

bool progress_save(const progress *self, failure *why)
{
    char *path = path_join(self->place->root, progress_file);
    bool saved = file_write_json(path, self->record, why);
    free(path);
    return saved;
}

void progress_clear(progress *self)
{
    json_decref(self->record);
    if (self->lock)
        fclose(self->lock);
    *self = (progress){0};
}

json_t *progress_entry(const progress *self, const chapter *lesson)
{
    json_t *entries = json_object_get(self->record, "chapters");
    if (!json_is_object(json_object_get(entries, lesson->id)))
        json_object_set_new(entries, lesson->id, json_object());
    return json_object_get(entries, lesson->id);
}

chapter_state progress_state(const progress *self, const chapter *lesson)
{
    char *source = workspace_path(self->place, lesson, lesson->source);
    digest_text now = digest_of_file(source);
    free(source);
    const char *passed = json_text(progress_entry(self, lesson), "passed");
    if (!*now.hex)
        return CHAPTER_MISSING;
    if (passed && strcmp(passed, now.hex) == 0)
        return CHAPTER_PASSED;
    if (strcmp(digest_of_file(lesson->source).hex, now.hex) == 0)
        return CHAPTER_NEW;
    return passed ? CHAPTER_CHANGED : CHAPTER_STARTED;
}

size_t progress_count_passed(const progress *self, const catalogue *chapters)
{
    size_t passed = 0;
    for (size_t i = 0; i < chapters->count; i++)
        passed += progress_state(self, &chapters->chapters[i]) == CHAPTER_PASSED;
    return passed;
}

const chapter *progress_unsolved(const progress *self, const catalogue *chapters,
                                 const chapter *after)
{
    size_t start = after ? (size_t)(after - chapters->chapters) + 1 : 0;
    for (size_t i = 0; i < chapters->count; i++) {
        const chapter *lesson = &chapters->chapters[(start + i) % chapters->count];
        if (progress_state(self, lesson) != CHAPTER_PASSED)
            return lesson;
    }
    return NULL;
}

const chapter *progress_current(const progress *self, const catalogue *chapters)
{
    const char *id = json_text(self->record, "current");
    const chapter *current = id ? catalogue_find(chapters, id, NULL) : NULL;
    if (!current)
        current = progress_unsolved(self, chapters, NULL);
    return current ? current : chapters->chapters;
}

void progress_visit(progress *self, const chapter *lesson)
{
    json_object_set_new(self->record, "current", json_string(lesson->id));
}
