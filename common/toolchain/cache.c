#include "toolchain/cache.h"

#include "os/files.h"
#include "os/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    // For each kind of entry, so that programs, which are large, do not oust the costly objects.
    CAPACITY = 512 << 20,
    IN_USE_SECONDS = 600, // Another process may be about to link or run a newer entry.
    DIGITS = 32,
    ROOM_FOR_A_BUILD = 2 << 20,
};

typedef struct entry {
    const char *path;
    time_t used;
    off_t size;
} entry;

/** The folder may be one that the user chose, with other files in it. Release 1.0 gave no sums. */
static GStrv list_entries(const char *folder, const char *kind)
{
    g_autoptr(GRegex) form = g_regex_new(
        "^[0-9a-f]{32}(-[0-9a-f]{32})?\\.(o|inputs|result|program)$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_auto(GStrv) names = NULL;
    folder_list(&names, folder, kind);
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = path_join(folder, *name);
        if (g_regex_match(form, *name, 0, NULL))
            g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

char *cache_sum_of(const char *path)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (!file_exists(path) || !g_file_get_contents(path, &bytes, &size, NULL))
        return NULL;
    return g_compute_checksum_for_data(CACHE_CHECKSUM, (const guchar *)bytes, size);
}

static bool is_sound(const char *path)
{
    g_autofree char *sum = cache_sum_of(path);
    return sum && g_str_has_prefix(path_name(path) + DIGITS + 1, sum) &&
           (!g_str_has_suffix(path, ".program") || access(path, X_OK) == 0);
}

GStrv cache_find(const installation *home, const char *key, const char *kind)
{
    GStrv found = g_new0(char *, 1);
    g_autofree char *start = g_strconcat(key, "-", NULL);
    const char *folders[] = {home->shared_cache, home->cache};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autoptr(GDir) listing = folders[i] ? g_dir_open(folders[i], 0, NULL) : NULL;
        for (const char *name; listing && (name = g_dir_read_name(listing));) {
            if (!g_str_has_prefix(name, start) || !g_str_has_suffix(name, kind))
                continue;
            g_autofree char *path = path_join(folders[i], name);
            bool sound = is_sound(path);
            if (sound)
                STRINGS_ADD(&found, path);
            if (folders[i] == home->cache && sound)
                utimensat(AT_FDCWD, path, NULL, 0);
            else if (folders[i] == home->cache)
                folder_remove(path);
        }
    }
    return found;
}

static int newest_first(const void *left, const void *right)
{
    time_t a = ((const entry *)left)->used;
    time_t b = ((const entry *)right)->used;
    return (a < b) - (a > b);
}

static void make_room(const char *folder, const char *kind)
{
    g_auto(GStrv) paths = list_entries(folder, kind);
    size_t count = g_strv_length(paths);
    g_autofree entry *entries = g_new(entry, count + 1);
    for (size_t i = 0; i < count; i++) {
        struct stat status = {0};
        stat(paths[i], &status);
        entries[i] = (entry){paths[i], status.st_mtime, status.st_size};
    }
    qsort(entries, count, sizeof(entry), newest_first);
    off_t total = 0;
    for (size_t i = 0; i < count; i++)
        if ((total += entries[i].size) > CAPACITY && time(NULL) - entries[i].used > IN_USE_SECONDS)
            unlink(entries[i].path);
}

char *cache_draft(const installation *home, failure *why)
{
    g_autofree char *unique = g_uuid_string_random();
    if (g_mkdir_with_parents(home->cache, 0777) == 0 && access(home->cache, W_OK) == 0)
        return g_strdup_printf("%s/%s.tmp", home->cache, unique);
    fail(why, STATUS_UNJUDGED,
         "cannot write to the build cache %s. Set PITFALLS_CACHE to a folder of yours. (%s)",
         home->cache, strerror(errno));
    return NULL;
}

char *cache_keep(const char *draft, const char *key, const char *kind, failure *why)
{
    g_autofree char *folder = path_folder(draft);
    // Looking at every entry takes a while, so only one key in sixteen does it.
    if (key[0] == '0')
        make_room(folder, kind);
    g_autofree char *sum = cache_sum_of(draft);
    g_autofree char *path = sum ? g_strdup_printf("%s/%s-%s%s", folder, key, sum, kind) : NULL;
    if (path && folder_exists(path))
        folder_remove(path);
    if (path && rename(draft, path) == 0)
        return g_steal_pointer(&path);
    machine_fault(why, "cannot write in the build cache %s: %s", folder, strerror(errno));
    unlink(draft);
    return NULL;
}

char *cache_put(const installation *home, const char *key, const char *kind, const void *bytes,
                size_t size, failure *why)
{
    g_autofree char *draft = cache_draft(home, why);
    g_auto(failure) cause = {0};
    if (draft && file_write(draft, bytes, size, &cause))
        return cache_keep(draft, key, kind, why);
    if (draft)
        machine_fault(why, "%s", cause.message);
    return NULL;
}

bool cache_check(const installation *home, size_t *sound, size_t *damaged, failure *why)
{
    *sound = *damaged = 0;
    g_auto(GStrv) paths = list_entries(home->cache, "");
    for (char **path = paths; *path; path++) {
        if (path_name(*path)[DIGITS] != '-')
            continue;
        bool good = is_sound(*path);
        ++*(good ? sound : damaged);
        if (!good)
            folder_remove(*path);
    }
    g_autofree char *draft = cache_draft(home, why);
    return draft && machine_has_room(home->cache, ROOM_FOR_A_BUILD, why);
}
