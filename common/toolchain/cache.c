#include "toolchain/cache.h"

#include "base/text.h"
#include "os/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    // For each kind of entry, so that programs, which are large, do not oust the costly objects.
    CAPACITY = 512 << 20,
    IN_USE_SECONDS = 600, // Another process may be about to link or run a newer entry.
};

typedef struct entry {
    char *path;
    time_t used;
    off_t size;
} entry;

static char *entry_path(const char *folder, digest_text key, const char *suffix)
{
    return text_format("%s/%s%s", folder, key.hex, suffix);
}

char *cache_find(const installation *home, digest_text key, const char *suffix)
{
    const char *folders[] = {home->shared_cache, home->cache};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        char *path = folders[i] ? entry_path(folders[i], key, suffix) : NULL;
        if (path && file_exists(path)) {
            if (folders[i] == home->cache)
                utimensat(AT_FDCWD, path, NULL, 0);
            return path;
        }
        free(path);
    }
    return NULL;
}

static int newest_first(const void *left, const void *right)
{
    time_t a = ((const entry *)left)->used;
    time_t b = ((const entry *)right)->used;
    return (a < b) - (a > b);
}

bool cache_is_entry(const char *name)
{
    size_t length = strspn(name, "0123456789abcdef");
    return length == sizeof(digest_text) - 1 && name[length] == '.' &&
           (g_str_has_suffix(name, ".o") || g_str_has_suffix(name, ".inputs") ||
            g_str_has_suffix(name, ".program"));
}

static void make_room(const char *folder, const char *suffix)
{
    GStrv names = NULL;
    folder_list(&names, folder, suffix);
    entry *entries = allocate(strings_count(names), sizeof(entry));
    for (size_t i = 0; i < strings_count(names); i++) {
        struct stat status;
        char *path = path_join(folder, names[i]);
        // The folder may be one that the user chose, with other files in it.
        bool ours = cache_is_entry(names[i]) && stat(path, &status) == 0;
        entries[i] = (entry){path, ours ? status.st_mtime : time(NULL), ours ? status.st_size : 0};
    }
    qsort(entries, strings_count(names), sizeof(entry), newest_first);
    off_t total = 0;
    for (size_t i = 0; i < strings_count(names); i++) {
        total += entries[i].size;
        if (total > CAPACITY && time(NULL) - entries[i].used > IN_USE_SECONDS)
            unlink(entries[i].path);
        free(entries[i].path);
    }
    free(entries);
    strings_clear(&names);
}

char *cache_reserve(const installation *home, digest_text key, const char *suffix, failure *why)
{
    if (!folder_make(home->cache, NULL) || access(home->cache, W_OK) != 0) {
        fail(why, STATUS_UNJUDGED,
             "cannot write to the build cache %s. Set PITFALLS_CACHE to a folder of yours.",
             home->cache);
        return NULL;
    }
    // Looking at every entry takes a while, so only one key in sixteen does it.
    if (key.hex[0] == '0')
        make_room(home->cache, suffix);
    return entry_path(home->cache, key, suffix);
}
