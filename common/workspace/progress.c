#include "workspace/progress.h"

#include "os/digest.h"
#include "os/files.h"

#include <errno.h>
#include <sys/file.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1 };

static const char progress_file[] = WORKSPACE_STATE "/progress.json";

static bool is_sound(json_t *record)
{
    int version = 0;
    json_t *entries = json_object_get(record, "chapters");
    bool sound =
        json_unpack(record, "{si s{} s?{}}", "version", &version, "chapters", "files") == 0;
    const char *id;
    json_t *entry;
    json_object_foreach (entries, id, entry)
        sound &= json_unpack_ex(entry, NULL, JSON_VALIDATE_ONLY, "{s?s s?i s?{}}", "passed",
                                "hints", "files") == 0;
    return sound && version == FORMAT_VERSION;
}

static void set_aside(progress *self, const char *path)
{
    g_autofree char *aside = workspace_spare_path(self->root, "progress.damaged", "json");
    if (!self->obstacle.message && rename(path, aside) != 0)
        fail(&self->obstacle, STATUS_UNJUDGED, "cannot set %s aside: %s", path, g_strerror(errno));
    self->notice =
        self->obstacle.message
            ? g_strdup_printf("%s is damaged, and is ignored. Your code is safe.", path)
            : g_strdup_printf("%s is damaged, and has been set aside as %s. Your code is "
                              "safe; test a chapter again to have its pass back.",
                              path, path_name(aside));
}

static bool read_record(progress *self, const char *path, failure *why)
{
    // A file that cannot be read today may be whole.
    g_auto(failure) unread = {0};
    g_autofree char *bytes = file_read(path, NULL, &unread);
    if (!bytes) {
        self->notice = g_strdup(unread.message);
        fail(&self->obstacle, unread.status, "%s", unread.message);
        return true;
    }
    g_autoptr(json_t) record = file_read_json(path, NULL);
    if (json_integer_value(json_object_get(record, "version")) > FORMAT_VERSION)
        return fail(why, STATUS_USAGE, "%s was written by a newer pitfalls; use that one", path);
    if (is_sound(record))
        json_object_update(self->record, record);
    else
        set_aside(self, path);
    return true;
}

bool progress_open(progress *self, const char *root, failure *why)
{
    *self =
        (progress){root, .record = json_pack("{si s{}}", "version", FORMAT_VERSION, "chapters")};
    g_autofree char *lock = g_build_filename(root, WORKSPACE_STATE, "lock", NULL);
    self->lock = fopen(lock, "ae");
    if (!self->lock || flock(fileno(self->lock), LOCK_EX) != 0)
        fail(&self->obstacle, errno == EACCES || errno == EROFS ? STATUS_USAGE : STATUS_UNJUDGED,
             "cannot lock %s: %s", lock, g_strerror(errno));
    g_autofree char *path = g_build_filename(root, progress_file, NULL);
    return (access(path, F_OK) != 0 && errno == ENOENT) || read_record(self, path, why);
}

bool progress_is_writable(const progress *self, failure *why)
{
    return !self->obstacle.message ||
           fail(why, self->obstacle.status, "%s", self->obstacle.message);
}

bool progress_save(const progress *self, failure *why)
{
    g_autofree char *path = g_build_filename(self->root, progress_file, NULL);
    return progress_is_writable(self, why) && file_write_json(path, self->record, why);
}

void progress_close(progress *self)
{
    json_decref(self->record);
    g_clear_pointer(&self->lock, fclose);
    failure_clear(&self->obstacle);
    g_free(self->notice);
}

static json_t *object_at(json_t *parent, const char *key)
{
    if (!json_object_get(parent, key))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

json_t *progress_entry(const progress *self, const chapter *lesson)
{
    return object_at(json_object_get(self->record, "chapters"), lesson->id);
}

json_t *progress_files(const progress *self, const chapter *lesson)
{
    return object_at(lesson ? progress_entry(self, lesson) : self->record, "files");
}

chapter_state progress_state(const progress *self, const chapter *lesson)
{
    g_autofree char *source = workspace_path(self->root, lesson, lesson->source);
    digest_text now = digest_of_file(source);
    const char *passed = json_text(progress_entry(self, lesson), "passed");
    if (!*now.hex)
        return CHAPTER_MISSING;
    if (g_strcmp0(passed, now.hex) == 0)
        return CHAPTER_PASSED;
    if (strcmp(digest_of_file(lesson->source).hex, now.hex) == 0)
        return CHAPTER_NEW;
    return passed ? CHAPTER_CHANGED : CHAPTER_STARTED;
}

size_t progress_count_passed(const progress *self, const chapter *first, size_t count)
{
    size_t passed = 0;
    for (size_t i = 0; i < count; i++)
        passed += progress_state(self, first + i) == CHAPTER_PASSED;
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
