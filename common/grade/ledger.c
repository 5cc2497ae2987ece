#include "grade/ledger.h"

#include "base/text.h"
#include "os/digest.h"
#include "os/files.h"

#include <stdlib.h>
#include <string.h>

static void add_folder(digest *sum, const char *folder, const char *suffix)
{
    GStrv names = NULL;
    folder_list(&names, folder, suffix);
    for (size_t i = 0; i < strings_count(names); i++) {
        char *path = path_join(folder, names[i]);
        digest_add_file(sum, path);
        free(path);
    }
    strings_clear(&names);
}

char *ledger_folder(const char *root, const installation *home, const chapter *lesson,
                    const confinement *rules)
{
    digest sum = {0};
    add_folder(&sum, lesson->folder, ".h");
    add_folder(&sum, lesson->folder, "chapter.json");
    add_folder(&sum, lesson->tests_folder, ".c");
    add_folder(&sum, lesson->tests_folder, ".h");
    add_folder(&sum, home->lesson, ".h");
    add_folder(&sum, home->lesson_objects, ".o");
    const char *const tools[] = {home->command, home->sim_library, home->nvcc, home->cxx};
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        digest_add_stamp(&sum, tools[i]);
    digest_add(&sum, &rules->limits, sizeof rules->limits);
    digest_add(&sum, &rules->sandboxed, sizeof rules->sandboxed);
    return text_format("%s/%s.%.12s", root, lesson->id, digest_finish(&sum).hex);
}

static bool holds(const char *path, const char *text, size_t size)
{
    size_t stored_size = 0;
    char *stored = file_read(path, &stored_size, NULL);
    bool same = stored && stored_size == size && memcmp(stored, text, size) == 0;
    free(stored);
    return same;
}

char *ledger_enter(const char *folder, const char *text, size_t size, failure *why)
{
    digest sum = {0};
    digest_add(&sum, text, size);
    // A digest can be forged to match a classmate's, so the bytes decide.
    for (unsigned clashes = 0;; clashes++) {
        char *entry = text_format("%s/%s-%u.cu", folder, digest_finish(&sum).hex, clashes);
        if (holds(entry, text, size))
            return entry;
        bool vacant = !file_exists(entry);
        if (vacant && folder_make(folder, why) && file_write(entry, text, size, why))
            return entry;
        free(entry);
        if (vacant)
            return NULL;
    }
}

json_t *ledger_mark(const char *entry)
{
    char *path = text_format("%s.json", entry);
    json_t *mark = json_load_file(path, 0, NULL);
    free(path);
    return mark;
}

bool ledger_record(const char *entry, const json_t *mark, failure *why)
{
    char *path = text_format("%s.json", entry);
    bool good = file_write_json(path, mark, why);
    free(path);
    return good;
}
