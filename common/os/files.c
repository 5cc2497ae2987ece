#include "os/files.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 256 << 20, OPEN_FOLDERS = 16 };

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && strchr("/", path[length]) ? path + length : NULL;
}

char *path_for_display(const char *path)
{
    g_autofree char *here = realpath(".", NULL);
    const char *rest = here ? path_within(path, here) : NULL;
    return g_strdup(!rest ? path : *rest ? rest + 1 : ".");
}

static exit_status status_of(GFileError code)
{
    // FAILED stands for the codes that GLib does not name: EFBIG and EDQUOT among them.
    bool is_machines = code == G_FILE_ERROR_NOSPC || code == G_FILE_ERROR_NOMEM ||
                       code == G_FILE_ERROR_MFILE || code == G_FILE_ERROR_NFILE ||
                       code == G_FILE_ERROR_IO || code == G_FILE_ERROR_FAILED;
    return is_machines ? STATUS_UNJUDGED : STATUS_USAGE;
}

/** Records that we cannot do `verb`, for the reason in `error`, or in errno if that is NULL. */
static bool cannot(const char *verb, const char *path, const GError *error, failure *why)
{
    // GLib's sentence names its temporary file, and ends with the system's reason.
    const char *colon = error ? g_strrstr(error->message, ": ") : NULL;
    return fail(why, status_of(error ? (GFileError)error->code : g_file_error_from_errno(errno)),
                "cannot %s %s: %s", verb, path,
                colon   ? colon + 2
                : error ? error->message
                        : strerror(errno));
}

char *file_read(const char *path, size_t *size, failure *why)
{
    struct stat status;
    g_autoptr(GError) error = NULL;
    char *bytes = NULL;
    if (stat(path, &status) != 0)
        cannot("read", path, NULL, why);
    else if (!S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE)
        fail(why, STATUS_USAGE, "cannot read %s: it is %s", path,
             S_ISDIR(status.st_mode)   ? "a folder"
             : S_ISREG(status.st_mode) ? "larger than 256 MB"
                                       : "not a regular file");
    else if (!g_file_get_contents(path, &bytes, size, &error))
        cannot("read", path, error, why);
    return bytes;
}

json_t *file_read_json(const char *path, failure *why)
{
    static const char mark[] = "\xef\xbb\xbf";
    size_t size = 0;
    g_autofree char *text = file_read(path, &size, why);
    if (!text)
        return NULL;
    size_t start = g_str_has_prefix(text, mark) ? strlen(mark) : 0;
    json_error_t error;
    json_t *value = json_loadb(text + start, size - start, JSON_REJECT_DUPLICATES, &error);
    if (!value)
        fail(why, STATUS_USAGE, "%s:%d: %s", path, error.line, error.text);
    return value;
}

bool file_write(const char *path, const void *bytes, size_t size, failure *why)
{
    struct stat status;
    // Renaming over a link or a pipe would replace it and not write to it.
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        // Opening it afresh would wipe what has been written there, if it is a file.
        FILE *out = strcmp(path, "/dev/stdout") == 0 ? stdout : fopen(path, "we");
        bool written = out && fwrite(bytes, 1, size, out) == size;
        written &= out && (out == stdout ? fflush(out) : fclose(out)) == 0;
        return written || cannot("write", path, NULL, why);
    }
    g_autoptr(GError) error = NULL;
    return g_file_set_contents(path, bytes, (gssize)size, &error) ||
           cannot("write", path, error, why);
}

bool file_write_text(const char *path, const char *text, failure *why)
{
    return file_write(path, text, strlen(text), why);
}

bool file_write_json(const char *path, const json_t *value, failure *why)
{
    g_autofree char *dump = json_dumps(value, JSON_INDENT(2));
    if (!dump)
        return fail(why, STATUS_UNJUDGED, "cannot write %s: there is nothing to write", path);
    g_autofree char *text = g_strconcat(dump, "\n", NULL);
    return file_write_text(path, text, why);
}

bool file_copy(const char *from, const char *to, failure *why)
{
    size_t size = 0;
    g_autofree char *bytes = file_read(from, &size, why);
    return bytes && file_write(to, bytes, size, why);
}

bool folder_make(const char *path, failure *why)
{
    if (g_mkdir_with_parents(path, 0777) == 0)
        return true;
    if (errno == ENOTDIR)
        return fail(why, STATUS_USAGE, "cannot make the folder %s: a file is in the way", path);
    return cannot("make the folder", path, NULL, why);
}

void folder_list(GStrv *names, const char *path, const char *suffix)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    g_autofree const char **found = g_new0(const char *, (size_t)MAX(count, 0) + 1);
    for (int i = 0, kept = 0; i < count; i++)
        if (entries[i]->d_name[0] != '.' && g_str_has_suffix(entries[i]->d_name, suffix))
            found[kept++] = entries[i]->d_name;
    strings_add_each(names, found);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type,
                        UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

scratch_folder folder_make_scratch(const char *parent, failure *why)
{
    parent = parent ? parent : getenv("TMPDIR");
    g_autofree char *pattern = path_join(parent && *parent ? parent : "/tmp", "pitfalls-XXXXXX");
    char *path = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    if (!path)
        fail(why, STATUS_UNJUDGED, "cannot make the folder %s: %s", pattern, strerror(errno));
    return path;
}

void scratch_folder_free(scratch_folder path)
{
    folder_remove(path);
    free(path);
}
