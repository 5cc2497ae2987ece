/** @file
 *  Submissions in archives. tests/cli/grade.c has those in folders. */
#include "grade/submission.h"

#include "base/text.h"
#include "os/files.h"

#include <archive.h>
#include <archive_entry.h>
#include <criterion/criterion.h>
#include <locale.h>
#include <unistd.h>

#define EXERCISE "01-sum/sum.cu"

static const char *const archives[] = {"a.zip",     "a.tar",    "a.tar.gz",
                                       "a.tar.bz2", "a.tar.xz", "a.7z"};
static char *scratch;

static void enter(void)
{
    scratch = g_dir_make_tmp(NULL, NULL);
    cr_assert_eq(chdir(scratch), 0);
    setenv("PATH", scratch, 1); // No outside program could then unpack anything.
}

static void leave(void)
{
    folder_remove(scratch);
}

TestSuite(submission, .init = enter, .fini = leave);

static struct archive *begin(const char *path, const char *options)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    struct archive *archive = archive_write_new();
    cr_assert_eq(archive_write_set_format_filter_by_ext(archive, path), ARCHIVE_OK);
    cr_assert_eq(archive_write_set_options(archive, options), ARCHIVE_OK);
    archive_write_set_passphrase(archive, "secret");
    cr_assert_eq(archive_write_open_filename(archive, path), ARCHIVE_OK);
    return archive;
}

static struct archive_entry *member(const char *name, size_t size)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)size);
    return entry;
}

static struct archive *add(struct archive *archive, const char *name, const char *text)
{
    cr_assert_eq(archive_write_header(archive, member(name, strlen(text))), ARCHIVE_OK);
    archive_write_data(archive, text, strlen(text));
    return archive;
}

static void finish(struct archive *archive)
{
    cr_assert_eq(archive_write_free(archive), ARCHIVE_OK);
    setlocale(LC_CTYPE, "C");
}

/** "PATH: TEXT" for the first chapter's file, or else why there is none. */
static char *found_in(const char *path)
{
    static chapter lessons[] = {{.id = "01-sum", .exercise = "sum", .source = EXERCISE},
                                {.id = "02-max", .exercise = "max", .source = "02-max/max.cu"}};
    failure why = {0};
    GArray *files = submission_read(path, &(catalogue){.chapters = lessons, .count = 2}, &why);
    if (!files)
        return why.message;
    const submitted_file *file = &g_array_index(files, submitted_file, 0);
    cr_assert_null(file->rival);
    return file->fault ? file->fault : text_format("%s: %s", file->path, file->text->str);
}

static void expect_in(const char *path, const char *words)
{
    const char *found = found_in(path);
    cr_expect(strstr(found, words), "%s: no \"%s\" in \"%s\"", path, words, found);
}

Test(submission, any_common_archive_is_read_whatever_its_names_and_the_locale)
{
    for (size_t i = 0; i < COUNT_OF(archives); i++) {
        struct archive *archive = add(begin(archives[i], ""), "notes.txt", "first");
        finish(add(archive, "../Zoë 李/" EXERCISE, "\xEF\xBB\xBFone\r\ntwo"));
        cr_expect_str_eq(found_in(archives[i]), "../Zoë 李/" EXERCISE ": one\ntwo");
    }
    finish(add(begin("dos.zip", "hdrcharset=CP437"), "Zoë/" EXERCISE, "old"));
    cr_expect_str_eq(found_in("dos.zip"), "Zoë/" EXERCISE ": old");
}

Test(submission, a_link_or_a_large_file_is_refused_in_any_archive)
{
    struct archive_entry *link = member(EXERCISE, 0), *hard_link = member(EXERCISE, 0);
    archive_entry_set_filetype(link, AE_IFLNK);
    archive_entry_set_symlink(link, "other.cu");
    for (size_t i = 0; i < COUNT_OF(archives); i++) {
        struct archive *archive = begin(archives[i], "");
        archive_write_header(archive, link);
        finish(archive);
        expect_in(archives[i], "it is a link");
        finish(add(begin(archives[i], ""), EXERCISE, g_strnfill(256 << 10, 'x')));
        expect_in(archives[i], ": xxx");
        finish(add(begin(archives[i], ""), EXERCISE, g_strnfill((256 << 10) + 1, 'x')));
        expect_in(archives[i], "over the limit of 256 KiB");
    }
    archive_entry_set_hardlink(hard_link, "other.cu");
    struct archive *archive = begin("a.tar", "");
    archive_write_header(archive, hard_link);
    finish(archive);
    expect_in("a.tar", "it is a link");
}

Test(submission, an_archive_that_was_cut_short_is_not_taken_for_whole)
{
    GString *noise = g_string_new(NULL);
    for (GRand *random = g_rand_new_with_seed(1); noise->len < 100000;)
        g_string_append_printf(noise, "%x", g_rand_int(random));
    for (size_t i = 0; i < COUNT_OF(archives); i++) {
        finish(add(add(begin(archives[i], ""), EXERCISE, "whole"), "noise.txt", noise->str));
        cr_assert_eq(truncate(archives[i], 20000), 0);
        expect_in(archives[i], text_format("cannot be opened as a %s: ", archives[i] + 2));
    }
}

Test(submission, an_encrypted_or_altered_file_in_a_zip_is_refused)
{
    finish(add(begin("a.zip", "encryption=zipcrypt"), EXERCISE, "hidden"));
    expect_in("a.zip", EXERCISE " cannot be read: Passphrase required");

    finish(add(begin("a.zip", "compression=store"), EXERCISE, "intact"));
    char *bytes;
    size_t size;
    cr_assert(g_file_get_contents("a.zip", &bytes, &size, NULL));
    *(char *)memmem(bytes, size, "intact", 6) = 'I';
    cr_assert(g_file_set_contents("a.zip", bytes, (gssize)size, NULL));
    expect_in("a.zip", EXERCISE " cannot be read: ZIP bad CRC");
}

Test(submission, too_many_entries_or_bytes_end_the_search)
{
    struct archive *archive = begin("many.zip", "compression=store");
    for (int i = 0; i <= 50000; i++)
        add(archive, "empty", "");
    finish(archive);
    expect_in("many.zip", "more than 50000 files");

    // A file that is nearly all a hole keeps the archive small.
    archive = begin("vast.tar", "");
    struct archive_entry *sparse = member("zeroes", (size_t)3 << 30);
    archive_entry_sparse_add_entry(sparse, 0, 1);
    archive_write_header(archive, sparse);
    archive_write_data(archive, "x", 1);
    finish(archive);
    expect_in("vast.tar", "unpacks to over 2 GiB");
}

Test(submission, a_tar_in_a_folder_counts_only_when_nothing_else_does)
{
    cr_assert_eq(g_mkdir_with_parents("ada", 0755), 0);
    finish(add(begin("ada/backup.tar.gz", ""), EXERCISE, "old"));
    cr_expect_str_eq(found_in("ada"), "backup.tar.gz/" EXERCISE ": old");
    cr_assert(g_file_set_contents("ada/sum.cu", "new", -1, NULL));
    cr_assert(g_file_set_contents("ada/broken.7z", "broken", -1, NULL));
    finish(begin("ada/empty.zip", ""));
    cr_expect_str_eq(found_in("ada"), "sum.cu: new");
}

Test(submission, a_name_loses_its_archives_suffix_unless_two_would_clash)
{
    cr_assert_eq(g_mkdir_with_parents("folder.tar", 0755), 0);
    char *paths[] = {"in/ada.ZIP", "bo.tar.gz", "cy.v2.7z", "folder.tar/",
                     "a/di.tgz",   "b/di//",    ".zip",     NULL};
    cr_expect_str_eq(g_strjoinv(" ", submission_names(paths)),
                     "ada bo cy.v2 folder.tar a/di.tgz b/di .zip");
}
