#include "os/files.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 256 << 20, OPEN_FOLDERS = 16 };

bool file_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool folder_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

char *path_join(const char *folder, const char *name)
{
    return text_format("%s%s%s", folder, g_str_has_suffix(folder, "/") ? "" : "/", name);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return g_strdup(".");
    return text_format("%.*s", slash == path ? 1 : (int)(slash - path), path);
}

char *path_for_display(const char *path)
{
    char *here = getcwd(NULL, 0);
    size_t length = here ? strlen(here) : 0;
    bool inside = here && g_str_has_prefix(path, here) && (path[length] == '/' || !path[length]);
    free(here);
    if (!inside)
        return g_strdup(path);
    return g_strdup(path[length] ? path + length + 1 : ".");
}

/** Why a file cannot be read whole, or NULL. */
static const char *read_obstacle(int file, struct stat *status)
{
    if (file < 0 || fstat(file, status) != 0)
        return strerror(errno);
    if (!S_ISREG(status->st_mode))
        return S_ISDIR(status->st_mode) ? "it is a folder" : "it is not a regular file";
    return status->st_size > LARGEST_FILE ? "it is larger than 256 MB" : NULL;
}

char *file_read(const char *path, size_t *size, failure *why)
{
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status = {0};
    const char *obstacle = read_obstacle(file, &status);
    char *bytes = NULL;
    if (!obstacle) {
        bytes = allocate((size_t)status.st_size + 1, 1);
        ssize_t count = read(file, bytes, (size_t)status.st_size);
        if (count < 0)
            obstacle = strerror(errno);
        else if (size)
            *size = (size_t)count;
    }
    if (file >= 0)
        close(file);
    if (!obstacle)
        return bytes;
    free(bytes);
    fail(why, STATUS_USAGE, "cannot read %s: %s", path, obstacle);
    return NULL;
}

static bool write_whole(const char *path, const void *bytes, size_t size)
{
    FILE *out = fopen(path, "we");
    if (!out)
        return false;
    bool written = fwrite(bytes, 1, size, out) == size;
    return fclose(out) == 0 && written;
}

bool file_write(const char *path, const void *bytes, size_t size, failure *why)
{
    // Opening it afresh would wipe what has been written there, if it is a file.
    if (strcmp(path, "/dev/stdout") == 0)
        return (fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0) ||
               fail(why, STATUS_USAGE, "cannot write %s: %s", path, strerror(errno));
    // Renaming over a link or a pipe would replace it and not write to it.
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_whole(path, bytes, size) ||
               fail(why, STATUS_USAGE, "cannot write %s: %s", path, strerror(errno));

    char *draft = text_format("%s.%d.tmp", path, gettid());
    bool written = write_whole(draft, bytes, size) && rename(draft, path) == 0;
    if (!written) {
        fail(why, STATUS_USAGE, "cannot write %s: %s", path, strerror(errno));
        unlink(draft);
    }
    free(draft);
    return written;
}

bool file_write_text(const char *path, const char *text, failure *why)
{
    return file_write(path, text, strlen(text), why);
}

bool file_write_json(const char *path, const json_t *value, failure *why)
{
    char *dump = json_dumps(value, JSON_INDENT(2));
    if (!dump)
        return fail(why, STATUS_UNJUDGED, "cannot write %s: there is nothing to write", path);
    char *text = text_format("%s\n", dump);
    bool written = file_write_text(path, text, why);
    free(text);
    free(dump);
    return written;
}

bool file_copy(const char *from, const char *to, failure *why)
{
    size_t size = 0;
    char *bytes = file_read(from, &size, why);
    bool copied = bytes && file_write(to, bytes, size, why);
    free(bytes);
    return copied;
}

bool folder_make(const char *path, failure *why)
{
    char *partial = text_format("%s/", path);
    int error = *path ? 0 : ENOENT;
    for (char *slash = partial; !error && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(partial, 0777) != 0) {
            int refusal = errno;
            error = folder_exists(partial) ? 0 : refusal;
        }
        *slash = '/';
    }
    free(partial);
    return !error || fail(why, STATUS_USAGE, "cannot make the folder %s: %s", path,
                          error == EEXIST ? "a file is in the way" : strerror(error));
}

char *folder_make_scratch(const char *parent, failure *why)
{
    if (!parent)
        parent = getenv("TMPDIR");
    char *pattern = path_join(parent && *parent ? parent : "/tmp", "pitfalls-XXXXXX");
    char *path = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    if (!path)
        fail(why, STATUS_UNJUDGED, "cannot make the folder %s: %s", pattern, strerror(errno));
    free(pattern);
    return path;
}

void folder_list(GStrv *names, const char *path, const char *suffix)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.' && g_str_has_suffix(entries[i]->d_name, suffix))
            STRINGS_ADD(names, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
