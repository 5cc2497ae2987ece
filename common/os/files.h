/** @file
 *  Whole files and folders, with errors in the user's words. Every returned string is the caller's
 *  to free, and `why` may be NULL. A wrong path is STATUS_USAGE; a fault of the machine, such as a
 *  full disk, is STATUS_UNJUDGED. */
#pragma once

#include "os/failure.h"
#include "os/strv.h"

/** Whether `path` is a regular file, or a link to one. */
#define file_exists(path) g_file_test(path, G_FILE_TEST_IS_REGULAR)
/** Whether `path` is a folder, or a link to one. */
#define folder_exists(path) g_file_test(path, G_FILE_TEST_IS_DIR)
#define path_join(folder, name) g_build_filename(folder, name, NULL)
#define path_folder(path) g_path_get_dirname(path)

/** The last component of `path`, which it points into. */
const char *path_name(const char *path);
/** What follows `folder` in `path`: "" or "/more". NULL if `path` lies elsewhere. */
const char *path_within(const char *path, const char *folder);
/** The absolute `path` as the user would type it: relative, if it is under the current folder. */
char *path_for_display(const char *path);

/** A regular file's bytes, up to 256 MB, with a zero after them. `size` may be NULL. */
char *file_read(const char *path, size_t *size, failure *why);
/** file_read() for JSON, passing over a byte order mark. A key that is given twice is an error, and
 *  an error reads "PATH:LINE: what". */
json_t *file_read_json(const char *path, failure *why);
/** Replaces a file in one step: a reader, a kill or a full disk never meets or leaves half. */
bool file_write(const char *path, const void *bytes, size_t size, failure *why);
bool file_write_json(const char *path, const json_t *value, failure *why);
bool file_write_text(const char *path, const char *text, failure *why);
bool file_copy(const char *from, const char *to, failure *why);

/** Makes a folder and its missing parents. */
bool folder_make(const char *path, failure *why);
/** Adds the names in a folder that end in `suffix`, sorted, but no hidden ones. */
void folder_list(GStrv *names, const char *path, const char *suffix);
/** Removes a folder and all that is in it, following no links. */
void folder_remove(const char *path);

/** The path of a private folder. g_auto(scratch_folder) removes it with its contents. */
typedef char *scratch_folder;
/** Makes one in `parent`, or in the system's place for them if that is NULL. */
scratch_folder folder_make_scratch(const char *parent, failure *why);
void scratch_folder_free(scratch_folder path);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(scratch_folder, scratch_folder_free, NULL)
