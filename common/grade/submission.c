#include "grade/submission.h"

#include "base/text.h"
#include "os/files.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_KIB = 256, MAX_ENTRIES = 50000, MAX_DEPTH = 16, MAX_UNPACKED_GIB = 2 };

/** A better claim wins, and two different files with the best claim are ambiguous. */
enum { CLAIM_NONE, CLAIM_SHIPPED, CLAIM_LOOSE, CLAIM_IN_PLACE };

typedef struct search {
    GArray *files;
    const catalogue *chapters;
    bool opens_any_archive; /**< Within a folder; or else only zips. */
    size_t entries;
    bool found; /**< Whether any chapter has a file. */
    failure *why;
} search;

/** A file on disk, or the current one of an archive. */
typedef struct entry {
    const char *path; /**< Within the submission. */
    bool is_plain;
    const char *on_disk;
    struct archive *archive;
    GString *text; /**< Kept once it is read, since two chapters may claim it. */
    char *fault;
} entry;

const char *submission_archive_suffix(const char *name)
{
    static const char *const suffixes[] = {".zip", ".7z",     ".tar",     ".tar.gz", ".tgz",
                                           ".txz", ".tar.xz", ".tar.bz2", ".tar.zst"};
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (length > strlen(suffixes[i]) &&
            g_ascii_strcasecmp(name + length - strlen(suffixes[i]), suffixes[i]) == 0)
            return suffixes[i];
    return NULL;
}

static bool is_zip(const char *name)
{
    return g_strcmp0(submission_archive_suffix(name), ".zip") == 0;
}

static bool is_litter(const char *name)
{
    bool hidden = name[0] == '.' && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
    return hidden || strcmp(name, "__MACOSX") == 0;
}

/** `last` has the file's name, and those of the two folders above it. */
static int claim_of(const char *const last[3], const chapter *lesson, const catalogue *chapters)
{
    if (g_ascii_strcasecmp(last[0], path_name(lesson->source)) != 0)
        return CLAIM_NONE;
    if (strcmp(last[1], lesson->id) == 0) {
        // Some students hand in their whole checkout, with work/ inside it.
        bool shipped = strcmp(last[2], "chapters") == 0 || strcmp(last[2], "solutions") == 0;
        return shipped ? CLAIM_SHIPPED : CLAIM_IN_PLACE;
    }
    const chapter *other = catalogue_find(chapters, last[1], NULL);
    bool is_theirs = other && other != lesson && strcmp(other->exercise, lesson->exercise) == 0;
    return is_theirs ? CLAIM_NONE : CLAIM_LOOSE;
}

static const char *archive_fault(struct archive *archive)
{
    return archive_error_string(archive) ? archive_error_string(archive) : "it is damaged";
}

/** Fills `text` as far as it is long, and cuts it to what was read. Gives the fault, or NULL. */
static const char *read_bytes(const entry *item, GString *text)
{
    if (!item->is_plain)
        return "it is a link or a special file, and only plain files are taken";
    if (item->archive) {
        la_ssize_t size = archive_read_data(item->archive, text->str, text->len);
        g_string_truncate(text, (size_t)MAX(size, 0));
        return size < 0 ? archive_fault(item->archive) : NULL;
    }
    FILE *stream = fopen(item->on_disk, "rbe");
    if (!stream)
        return strerror(errno);
    g_string_truncate(text, fread(text->str, 1, text->len, stream));
    const char *fault = ferror(stream) ? strerror(errno) : NULL;
    fclose(stream);
    return fault;
}

/** The same program from two systems is then the same bytes, and is graded once. */
static void drop_bom_and_returns(GString *text)
{
    size_t kept = 0;
    for (size_t i = g_str_has_prefix(text->str, "\xEF\xBB\xBF") ? 3 : 0; i < text->len; i++)
        if (text->str[i] != '\r' || text->str[i + 1] != '\n')
            text->str[kept++] = text->str[i];
    g_string_truncate(text, kept);
}

/** Reads one byte more than is allowed, since an archive's own sizes cannot be trusted. */
static void read_entry(entry *item)
{
    item->text = g_string_set_size(g_string_new(NULL), MAX_FILE_KIB * 1024 + 1);
    const char *fault = read_bytes(item, item->text);
    if (fault)
        item->fault = text_format("%s cannot be read: %s", item->path, fault);
    else if (item->text->len > MAX_FILE_KIB * 1024)
        item->fault =
            text_format("%s is over the limit of %d KiB for an exercise", item->path, MAX_FILE_KIB);
    else
        drop_bom_and_returns(item->text);
}

static void file_clear(void *element)
{
    submitted_file *file = element;
    if (file->text)
        g_string_free(file->text, true);
    g_free(file->path);
    g_free(file->fault);
    g_free(file->rival);
}

static void offer(submitted_file *best, entry *item, int claim)
{
    if (claim == CLAIM_NONE || claim < best->claim || (claim == best->claim && best->rival))
        return;
    if (!item->text)
        read_entry(item);
    if (claim > best->claim) {
        file_clear(best);
        *best =
            (submitted_file){g_strdup(item->path), .fault = g_strdup(item->fault), .claim = claim};
        if (!item->fault)
            best->text = g_string_new_len(item->text->str, (gssize)item->text->len);
    } else if (item->fault || best->fault || !g_string_equal(item->text, best->text)) {
        best->rival = g_strdup(item->path);
    }
}

static bool visit(search *self, entry item)
{
    if (++self->entries > MAX_ENTRIES)
        return fail(self->why, STATUS_FAILED, "it holds more than %d files and folders",
                    MAX_ENTRIES);
    // Some Windows tools write backslashes into zips.
    g_auto(GStrv) parts = g_strsplit_set(item.path, "/\\", -1);
    const char *last[3] = {"", "", ""};
    for (char **part = parts; *part; part++) {
        if (is_litter(*part))
            return true;
        if (**part)
            last[2] = last[1], last[1] = last[0], last[0] = *part;
    }
    for (size_t i = 0; i < self->chapters->count; i++)
        offer(&g_array_index(self->files, submitted_file, i), &item,
              claim_of(last, &self->chapters->chapters[i], self->chapters));
    self->found |= item.text != NULL;
    if (item.text)
        g_string_free(item.text, true);
    g_free(item.fault);
    return true;
}

static bool visit_member(search *self, struct archive *archive, struct archive_entry *member,
                         const char *prefix)
{
    const char *name = archive_entry_pathname(member) ? archive_entry_pathname(member) : "";
    // The zip format's own encoding, for a name that is not UTF-8.
    g_autofree char *recoded =
        archive_format(archive) == ARCHIVE_FORMAT_ZIP && !g_utf8_validate(name, -1, NULL)
            ? g_convert(name, -1, "UTF-8", "CP437", NULL, NULL, NULL)
            : NULL;
    g_autofree char *path = g_strconcat(prefix, recoded ? recoded : name, NULL);
    bool is_plain = archive_entry_filetype(member) == AE_IFREG && !archive_entry_hardlink(member);
    return visit(self, (entry){.path = path, .is_plain = is_plain, .archive = archive});
}

/** Only a zip has an index. In the others, all that comes before a file is unpacked to reach it. */
static bool search_members(search *self, struct archive *archive, const char *prefix)
{
    const la_int64_t limit = (la_int64_t)MAX_UNPACKED_GIB << 30;
    la_int64_t unpacked = 0;
    struct archive_entry *member;
    for (int status; (status = archive_read_next_header(archive, &member)) != ARCHIVE_EOF;) {
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return false;
        if (archive_format(archive) != ARCHIVE_FORMAT_ZIP)
            unpacked = MAX(unpacked, archive_filter_bytes(archive, 0)) +
                       CLAMP(archive_entry_size(member), 0, limit + 1);
        if (unpacked > limit)
            return fail(self->why, STATUS_FAILED, "it unpacks to over %d GiB", MAX_UNPACKED_GIB);
        if (!visit_member(self, archive, member, prefix) || archive_errno(archive) == ENOMEM)
            return false;
    }
    return true;
}

/** It starts with the end of its index, and libarchive then finds none. */
static bool is_empty_zip(const char *path)
{
    struct stat facts;
    g_autofree char *bytes =
        stat(path, &facts) == 0 && facts.st_size < 1024 ? file_read(path, NULL, NULL) : NULL;
    return bytes && g_str_has_prefix(bytes, "PK\5\6");
}

static bool search_archive(search *self, const char *on_disk, const char *prefix)
{
    if (is_empty_zip(on_disk))
        return true;
    // A zip is read by its index, so that one that was cut short is not taken for whole.
    static int (*const supports[])(struct archive *) = {
        archive_read_support_format_tar,  archive_read_support_format_zip_seekable,
        archive_read_support_format_7zip, archive_read_support_filter_gzip,
        archive_read_support_filter_xz,   archive_read_support_filter_bzip2,
        archive_read_support_filter_zstd};
    // libarchive gives names in the locale's encoding, and none where that cannot hold them.
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), earlier = uselocale(utf8);
    struct archive *archive = archive_read_new();
    // It warns of a filter that it was built without, for which it would start a program.
    bool good = true;
    for (size_t i = 0; good && i < COUNT_OF(supports); i++)
        good = supports[i](archive) == ARCHIVE_OK ||
               fail(self->why, STATUS_UNJUDGED, "this libarchive cannot unpack by itself: %s",
                    archive_fault(archive));
    good = good && archive_read_open_filename(archive, on_disk, 1 << 16) == ARCHIVE_OK &&
           search_members(self, archive, prefix);
    const char *suffix = submission_archive_suffix(on_disk);
    if (!good)
        fail(self->why, archive_errno(archive) == ENOMEM ? STATUS_UNJUDGED : STATUS_FAILED,
             "%s cannot be opened as a %s: %s", path_name(on_disk),
             suffix ? suffix + 1 : "zip, tar or 7z", archive_fault(archive));
    archive_read_free(archive);
    uselocale(earlier);
    if (utf8)
        freelocale(utf8);
    return good;
}

static bool search_folder(search *self, const char *folder, const char *prefix, int depth)
{
    if (access(folder, R_OK | X_OK) != 0)
        return fail(self->why, STATUS_FAILED, "%s cannot be read: %s", folder, strerror(errno));
    g_auto(GStrv) names = NULL;
    folder_list(&names, folder, "");
    bool good = true;
    for (char **name = names; good && name && *name; name++) {
        g_autofree char *on_disk = g_build_filename(folder, *name, NULL);
        g_autofree char *path = g_strconcat(prefix, *name, NULL);
        g_autofree char *inside = g_strconcat(path, "/", NULL);
        struct stat facts = {0};
        lstat(on_disk, &facts);
        good = visit(self, (entry){path, S_ISREG(facts.st_mode), .on_disk = on_disk});
        if (good && S_ISDIR(facts.st_mode) && depth < MAX_DEPTH)
            good = search_folder(self, on_disk, inside, depth + 1);
        else if (good && S_ISREG(facts.st_mode) &&
                 (self->opens_any_archive ? submission_archive_suffix(path) != NULL : is_zip(path)))
            good = search_archive(self, on_disk, inside);
    }
    return good;
}

GArray *submission_read(const char *path, const catalogue *chapters, failure *why)
{
    g_autoptr(GArray) files = g_array_new(false, true, sizeof(submitted_file));
    g_array_set_clear_func(g_array_set_size(files, (guint)chapters->count), file_clear);
    search self = {files, chapters, .why = why};
    bool is_folder = folder_exists(path);
    bool good = is_folder ? search_folder(&self, path, "", 0) : search_archive(&self, path, "");
    // A tar or 7z that lies beside the work is a backup or data, and must not spoil it.
    if (good && is_folder && !self.found) {
        self = (search){files, chapters, .opens_any_archive = true, .why = why};
        good = search_folder(&self, path, "", 0);
    }
    if (good && self.found)
        return g_steal_pointer(&files);
    fail(why, STATUS_FAILED,
         "it holds no exercise file, such as %s/%s (renamed files, links and zips within "
         "zips are not taken)",
         chapters->chapters[0].id, path_name(chapters->chapters[0].source));
    return NULL;
}

static char *short_name(const char *path)
{
    g_autofree char *last = g_path_get_basename(path);
    g_autofree char *real =
        strcmp(last, ".") == 0 || strcmp(last, "..") == 0 ? realpath(path, NULL) : NULL;
    char *name = g_strdup(real ? path_name(real) : last);
    const char *suffix = submission_archive_suffix(name);
    if (suffix && name[0] != '.' && (is_zip(name) || !folder_exists(path)))
        name[strlen(name) - strlen(suffix)] = '\0';
    return name;
}

GStrv submission_names(char *const *paths)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) clashing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char *const *path = paths; *path; path++)
        if (!g_hash_table_add(seen, short_name(*path)))
            g_hash_table_add(clashing, short_name(*path));
    GStrv names = g_strdupv((GStrv)paths);
    for (char **name = names; *name; name++) {
        g_autofree char *whole = *name;
        g_autofree char *brief = short_name(whole);
        *name = g_strdup(g_hash_table_contains(clashing, brief) ? whole : brief);
        for (size_t length = strlen(*name); length > 1 && (*name)[length - 1] == '/';)
            (*name)[--length] = '\0';
    }
    return names;
}
