#include "workspace/workspace.h"

#include "base/text.h"
#include "os/digest.h"
#include "os/files.h"
#include "workspace/progress.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_workspace(const char *folder)
{
    char *state = path_join(folder, WORKSPACE_STATE);
    bool found = folder_exists(state);
    free(state);
    return found;
}

bool workspace_find(workspace *self, const installation *home)
{
    char *folder = getcwd(NULL, 0);
    while (folder && !is_workspace(folder)) {
        char *parent = strcmp(folder, "/") == 0 ? NULL : path_folder(folder);
        free(folder);
        folder = parent;
    }
    if (!folder && home->default_workspace && is_workspace(home->default_workspace))
        folder = realpath(home->default_workspace, NULL);
    self->root = folder;
    return folder != NULL;
}

char *workspace_path(const workspace *self, const chapter *lesson, const char *shipped)
{
    return text_format("%s/%s/%s", self->root, lesson->id, path_name(shipped));
}

const chapter *workspace_chapter_here(const workspace *self, const catalogue *chapters)
{
    char *here = getcwd(NULL, 0);
    char *inside = text_format("%s/", here ? here : "");
    const chapter *found = NULL;
    for (size_t i = 0; i < chapters->count && !found; i++) {
        char *folder = workspace_path(self, &chapters->chapters[i], "");
        found = g_str_has_prefix(inside, folder) ? &chapters->chapters[i] : NULL;
        free(folder);
    }
    free(inside);
    free(here);
    return found;
}

/** A shipped file and its copy in the workspace. */
typedef struct gift {
    const char *shipped;
    char *copy;
    json_t *given; /**< The digest of each file as it was given, by the copy's name. */
} gift;

static json_t *object_at(json_t *parent, const char *key)
{
    if (!json_is_object(json_object_get(parent, key)))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

static gift chapter_gift(const progress *state, const chapter *lesson, const char *shipped)
{
    return (gift){.shipped = shipped,
                  .copy = workspace_path(state->place, lesson, shipped),
                  .given = object_at(progress_entry(state, lesson), "files")};
}

/** Copies a shipped file in, and remembers it as given. */
static bool give_file(const gift *file, failure *why)
{
    digest_text shipped = digest_of_file(file->shipped);
    json_object_set_new(file->given, path_name(file->copy), json_string(shipped.hex));
    char *folder = path_folder(file->copy);
    bool current = strcmp(digest_of_file(file->copy).hex, shipped.hex) == 0;
    bool given = current || (folder_make(folder, why) && file_copy(file->shipped, file->copy, why));
    free(folder);
    return given;
}

static bool update_file(const gift *file, workspace_changes *changes, failure *why)
{
    digest_text now = digest_of_file(file->copy);
    if (access(file->copy, F_OK) == 0 && strcmp(now.hex, digest_of_file(file->shipped).hex) != 0) {
        const char *given = json_text(file->given, path_name(file->copy));
        if (!given || strcmp(now.hex, given) != 0) {
            changes->kept++;
            return true;
        }
        changes->updated++;
    }
    return give_file(file, why);
}

static bool update_chapter(const progress *state, const chapter *lesson, workspace_changes *changes,
                           failure *why)
{
    changes->added += progress_state(state, lesson) == CHAPTER_MISSING;
    GStrv names = NULL;
    folder_list(&names, lesson->folder, "");
    bool updated = true;
    for (size_t i = 0; i < strings_count(names) && updated; i++) {
        char *shipped = path_join(lesson->folder, names[i]);
        gift file = chapter_gift(state, lesson, shipped);
        // The metadata holds the hints and the answer.
        if (file_exists(shipped) && !g_str_has_suffix(shipped, ".json"))
            updated = update_file(&file, changes, why);
        free(file.copy);
        free(shipped);
    }
    strings_clear(&names);
    return updated;
}

/** The primer keeps its place under docs/, so that its commands work here as in a checkout. */
static bool update_guides(const progress *state, const installation *home,
                          workspace_changes *changes, failure *why)
{
    const struct {
        const char *folder, *name, *copy;
    } guides[] = {
        {home->guides, "workspace.txt", "README.md"},
        {home->docs, "primer.md", "docs/primer.md"},
        {home->docs, "primer.cu", "docs/primer.cu"},
        {home->lesson, "lesson.h", "lesson.h"},
    };
    bool updated = true;
    for (size_t i = 0; i < COUNT_OF(guides) && updated; i++) {
        char *shipped = path_join(guides[i].folder, guides[i].name);
        gift file = {.shipped = shipped,
                     .copy = path_join(state->place->root, guides[i].copy),
                     .given = object_at(state->record, "files")};
        updated = update_file(&file, changes, why);
        free(file.copy);
        free(shipped);
    }
    return updated;
}

static bool holds_originals(const char *folder, const catalogue *chapters)
{
    char *metadata = text_format("%s/%s/chapter.json", folder, chapters->chapters[0].id);
    bool found = file_exists(metadata);
    free(metadata);
    return found;
}

bool workspace_init(workspace *self, const char *folder, const installation *home,
                    const catalogue *chapters, workspace_changes *changes, failure *why)
{
    *self = (workspace){0};
    *changes = (workspace_changes){0};
    if (holds_originals(folder, chapters))
        return fail(why, STATUS_USAGE, "%s holds the shipped chapters; choose another folder",
                    folder);
    char *marker = path_join(folder, WORKSPACE_STATE);
    if (folder_make(folder, why) && folder_make(marker, why))
        self->root = realpath(folder, NULL);
    free(marker);

    progress state = {0};
    bool done = self->root && progress_lock(&state, self, why);
    for (size_t i = 0; i < chapters->count && done; i++)
        done = update_chapter(&state, &chapters->chapters[i], changes, why);
    done = done && update_guides(&state, home, changes, why) && progress_save(&state, why);
    progress_clear(&state);
    return done;
}

/** Copies a file to the first free number. The caller holds the lock. */
static char *back_up(const workspace *self, const chapter *lesson, const char *source, failure *why)
{
    char *folder = text_format("%s/" WORKSPACE_STATE "/backups/%s", self->root, lesson->id);
    char *backup = NULL;
    for (unsigned number = 1; !backup || access(backup, F_OK) == 0; number++) {
        free(backup);
        backup = text_format("%s/%s.%u.cu", folder, lesson->exercise, number);
    }
    if (!folder_make(folder, why) || !file_copy(source, backup, why)) {
        free(backup);
        backup = NULL;
    }
    free(folder);
    return backup;
}

bool workspace_reset(const workspace *self, const chapter *lesson, char **backup, failure *why)
{
    char *source = workspace_path(self, lesson, lesson->source);
    progress state;
    bool done = progress_lock(&state, self, why);
    bool edited = done && access(source, F_OK) == 0 &&
                  strcmp(digest_of_file(source).hex, digest_of_file(lesson->source).hex) != 0;
    *backup = edited ? back_up(self, lesson, source, why) : NULL;
    done = done && (!edited || *backup);
    if (done) {
        gift file = chapter_gift(&state, lesson, lesson->source);
        json_object_del(progress_entry(&state, lesson), "passed");
        json_object_del(progress_entry(&state, lesson), "hints");
        progress_visit(&state, lesson);
        done = give_file(&file, why) && progress_save(&state, why);
        free(file.copy);
    }
    progress_clear(&state);
    free(source);
    return done;
}

void workspace_clear(workspace *self)
{
    free(self->root);
    self->root = NULL;
}
