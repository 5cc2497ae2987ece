#include "grade/submission.h"

#include "base/text.h"
#include "os/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

/** A better claim wins, and two different files with the best claim are ambiguous. */
enum { CLAIM_NONE, CLAIM_SHIPPED, CLAIM_LOOSE, CLAIM_IN_PLACE };

typedef struct search {
    submission *found;
    const catalogue *chapters;
    size_t entries;
    failure *why;
} search;

/** A file in a folder, or in an archive if there is one. */
typedef struct entry {
    const char *path; /**< Within the submission. */
    const char *on_disk;
    zip_t *archive;
    zip_uint64_t index;
} entry;

static bool is_zip(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, ".zip") == 0;
}

static bool is_litter(const char *name)
{
    bool hidden = name[0] == '.' && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
    return hidden || strcmp(name, "__MACOSX") == 0;
}

static int claim_of(const GStrv *parts, const chapter *lesson, const catalogue *chapters)
{
    if (strcasecmp((*parts)[strings_count(*parts) - 1], path_name(lesson->source)) != 0)
        return CLAIM_NONE;
    for (size_t i = 0; i < strings_count(*parts); i++)
        if (is_litter((*parts)[i]))
            return CLAIM_NONE;

    const char *parent = strings_count(*parts) > 1 ? (*parts)[strings_count(*parts) - 2] : "";
    const char *above = strings_count(*parts) > 2 ? (*parts)[strings_count(*parts) - 3] : "";
    if (strcmp(parent, lesson->id) == 0) {
        // Some students hand in their whole checkout, with work/ inside it.
        bool shipped = strcmp(above, "chapters") == 0 || strcmp(above, "solutions") == 0;
        return shipped ? CLAIM_SHIPPED : CLAIM_IN_PLACE;
    }
    const chapter *other = catalogue_find(chapters, parent, NULL);
    bool is_theirs = other && other != lesson && strcmp(other->exercise, lesson->exercise) == 0;
    return is_theirs ? CLAIM_NONE : CLAIM_LOOSE;
}

/** Reads one byte more than is allowed, since an archive's own sizes cannot be trusted. */
static const char *read_from_archive(const entry *item, submitted_file *file)
{
    zip_file_t *stream = zip_fopen_index(item->archive, item->index, 0);
    if (!stream)
        return zip_strerror(item->archive);
    zip_int64_t got = 1;
    while (got > 0 && file->size <= SUBMISSION_MAX_FILE) {
        got = zip_fread(stream, file->text + file->size, SUBMISSION_MAX_FILE + 1 - file->size);
        file->size += got > 0 ? (size_t)got : 0;
    }
    zip_fclose(stream);
    return got < 0 ? "it is damaged" : NULL;
}

static const char *read_from_disk(const entry *item, submitted_file *file)
{
    struct stat facts;
    if (lstat(item->on_disk, &facts) == 0 && !S_ISREG(facts.st_mode))
        return "it is a link or a special file, and only plain files are taken";
    FILE *stream = fopen(item->on_disk, "rbe");
    if (!stream)
        return strerror(errno);
    file->size = fread(file->text, 1, SUBMISSION_MAX_FILE + 1, stream);
    const char *fault = ferror(stream) ? strerror(errno) : NULL;
    fclose(stream);
    return fault;
}

/** The same program from two systems is then the same bytes, and is graded once. */
static void drop_bom_and_returns(submitted_file *file)
{
    size_t kept = 0;
    for (size_t i = g_str_has_prefix(file->text, "\xEF\xBB\xBF") ? 3 : 0; i < file->size; i++)
        if (file->text[i] != '\r' || file->text[i + 1] != '\n')
            file->text[kept++] = file->text[i];
    file->text[kept] = '\0';
    file->size = kept;
}

static submitted_file read_entry(const entry *item, int claim)
{
    submitted_file file = {
        .path = g_strdup(item->path), .text = allocate(SUBMISSION_MAX_FILE + 2, 1), .claim = claim};
    const char *fault = (item->archive ? read_from_archive : read_from_disk)(item, &file);
    if (fault)
        file.fault = text_format("%s cannot be read: %s", file.path, fault);
    else if (file.size > SUBMISSION_MAX_FILE)
        file.fault = text_format("%s is over the limit of %d KiB for an exercise", file.path,
                                 SUBMISSION_MAX_FILE / 1024);
    if (file.fault) {
        free(file.text);
        file.text = NULL;
    } else {
        drop_bom_and_returns(&file);
    }
    return file;
}

static void file_clear(submitted_file *file)
{
    free(file->path);
    free(file->text);
    free(file->fault);
    free(file->rival);
    *file = (submitted_file){0};
}

static void offer(submitted_file *best, const entry *item, int claim)
{
    if (claim == CLAIM_NONE || claim < best->claim || (claim == best->claim && best->rival))
        return;
    submitted_file file = read_entry(item, claim);
    if (claim > best->claim) {
        file_clear(best);
        *best = file;
        return;
    }
    bool same = file.text && best->text && file.size == best->size &&
                memcmp(file.text, best->text, file.size) == 0;
    if (!same)
        best->rival = g_strdup(file.path);
    file_clear(&file);
}

static bool visit(search *self, const entry *item)
{
    if (++self->entries > SUBMISSION_MAX_ENTRIES)
        return fail(self->why, STATUS_FAILED, "it holds more than %d files and folders",
                    SUBMISSION_MAX_ENTRIES);
    // Some Windows tools write backslashes into zips.
    GStrv parts = NULL;
    strings_split(&parts, item->path, "/\\");
    for (size_t i = 0; strings_count(parts) > 0 && i < self->chapters->count; i++)
        offer(&self->found->files[i], item,
              claim_of(&parts, &self->chapters->chapters[i], self->chapters));
    strings_clear(&parts);
    return true;
}

static bool search_zip(search *self, const char *on_disk, const char *prefix)
{
    int code = 0;
    zip_t *archive = zip_open(on_disk, ZIP_RDONLY, &code);
    if (!archive) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        fail(self->why, STATUS_FAILED, "%s cannot be opened as a zip: %s", path_name(on_disk),
             zip_error_strerror(&error));
        zip_error_fini(&error);
        return false;
    }
    bool good = true;
    zip_uint64_t count = (zip_uint64_t)zip_get_num_entries(archive, 0);
    for (zip_uint64_t i = 0; good && i < count; i++) {
        const char *name = zip_get_name(archive, i, 0);
        char *path = text_format("%s%s", prefix, name ? name : "");
        good = visit(self, &(entry){.path = path, .archive = archive, .index = i});
        free(path);
    }
    zip_discard(archive);
    return good;
}

static bool search_folder(search *self, const char *folder, const char *prefix, int depth)
{
    if (access(folder, R_OK | X_OK) != 0)
        return fail(self->why, STATUS_FAILED, "%s cannot be read: %s", folder, strerror(errno));
    GStrv names = NULL;
    folder_list(&names, folder, "");
    bool good = true;
    for (size_t i = 0; good && i < strings_count(names); i++) {
        char *on_disk = path_join(folder, names[i]);
        char *path = text_format("%s%s", prefix, names[i]);
        char *inside = text_format("%s/", path);
        struct stat facts = {0};
        lstat(on_disk, &facts);
        good = visit(self, &(entry){.path = path, .on_disk = on_disk});
        if (good && S_ISDIR(facts.st_mode) && depth < SUBMISSION_MAX_DEPTH)
            good = search_folder(self, on_disk, inside, depth + 1);
        else if (good && S_ISREG(facts.st_mode) && is_zip(path))
            good = search_zip(self, on_disk, inside);
        free(inside);
        free(path);
        free(on_disk);
    }
    strings_clear(&names);
    return good;
}

bool submission_read(submission *self, const char *path, const catalogue *chapters, failure *why)
{
    *self = (submission){allocate(chapters->count, sizeof *self->files), chapters->count};
    search state = {.found = self, .chapters = chapters, .why = why};
    if (!(folder_exists(path) ? search_folder(&state, path, "", 0) : search_zip(&state, path, "")))
        return false;
    for (size_t i = 0; i < self->count; i++)
        if (self->files[i].path)
            return true;
    return fail(why, STATUS_FAILED,
                "it holds no exercise file, such as %s/%s (renamed files, links and zips within "
                "zips are not taken)",
                chapters->chapters[0].id, path_name(chapters->chapters[0].source));
}

void submission_clear(submission *self)
{
    for (size_t i = 0; i < self->count; i++)
        file_clear(&self->files[i]);
    free(self->files);
    *self = (submission){0};
}

static char *without_final_slashes(const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return text_format("%.*s", (int)length, path);
}

static char *short_name(const char *path)
{
    char *trimmed = without_final_slashes(path);
    const char *last = path_name(trimmed);
    char *real = strcmp(last, ".") == 0 || strcmp(last, "..") == 0 ? realpath(path, NULL) : NULL;
    char *name = g_strdup(real ? path_name(real) : last);
    if (is_zip(name) && name[0] != '.')
        *strrchr(name, '.') = '\0';
    free(real);
    free(trimmed);
    return name;
}

void submission_names(GStrv *names, const GStrv *paths)
{
    json_t *uses = json_object();
    for (size_t i = 0; i < strings_count(*paths); i++) {
        char *name = short_name((*paths)[i]);
        json_object_set_new_nocheck(uses, name, json_boolean(json_object_get(uses, name)));
        free(name);
    }
    for (size_t i = 0; i < strings_count(*paths); i++) {
        char *name = short_name((*paths)[i]);
        char *whole = without_final_slashes((*paths)[i]);
        STRINGS_ADD(names, json_is_true(json_object_get(uses, name)) ? whole : name);
        free(whole);
        free(name);
    }
    json_decref(uses);
}
