#include "grade/ledger.h"

#include "base/text.h"
#include "os/digest.h"
#include "os/files.h"

#include <sys/stat.h>

static void add_folder(GString *inputs, const char *folder, const char *suffix)
{
    g_auto(GStrv) names = NULL;
    folder_list(&names, folder, suffix);
    for (char **name = names; name && *name; name++) {
        size_t size = 0;
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autofree char *bytes = file_read(path, &size, NULL);
        g_string_append_len(inputs, bytes, (gssize)size);
    }
}

char *ledger_folder(const char *root, const installation *home, const chapter *lesson,
                    const confinement *rules)
{
    g_autoptr(GString) inputs = g_string_new(NULL);
    add_folder(inputs, lesson->folder, ".h");
    add_folder(inputs, lesson->folder, "chapter.json");
    add_folder(inputs, lesson->tests_folder, ".c");
    add_folder(inputs, lesson->tests_folder, ".h");
    add_folder(inputs, home->lesson, ".h");
    add_folder(inputs, home->lesson_objects, ".o");
    const char *const tools[] = {home->command, home->sim_library, home->nvcc, home->cxx};
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        struct stat facts = {0};
        stat(tools[i], &facts);
        int64_t stamp[] = {facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec};
        g_string_append_len(inputs, (const char *)stamp, sizeof stamp);
    }
    g_string_append_len(inputs, (const char *)&rules->limits, sizeof rules->limits);
    g_string_append_c(inputs, rules->sandboxed);
    return text_format("%s/%s.%.12s", root, lesson->id, digest_of(inputs->str, inputs->len).hex);
}

char *ledger_enter(const char *folder, const char *text, size_t size, failure *why)
{
    // A digest can be forged to match a classmate's, so the bytes decide.
    for (unsigned clashes = 0;; clashes++) {
        g_autofree char *entry =
            text_format("%s/%s-%u.cu", folder, digest_of(text, size).hex, clashes);
        size_t stored_size = 0;
        g_autofree char *stored = file_read(entry, &stored_size, NULL);
        if (stored && stored_size == size && memcmp(stored, text, size) == 0)
            return g_steal_pointer(&entry);
        if (!file_exists(entry))
            return folder_make(folder, why) && file_write(entry, text, size, why)
                       ? g_steal_pointer(&entry)
                       : NULL;
    }
}

json_t *ledger_mark(const char *entry)
{
    g_autofree char *path = g_strconcat(entry, ".json", NULL);
    return file_read_json(path, NULL);
}

bool ledger_record(const char *entry, const json_t *mark, failure *why)
{
    g_autofree char *path = g_strconcat(entry, ".json", NULL);
    return file_write_json(path, mark, why);
}
