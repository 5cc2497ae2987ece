/** @file
 *  Whole files and folders. Every returned string is the caller's to free. */
#ifndef PITFALLS_OS_FILES_H
#define PITFALLS_OS_FILES_H

#include "os/failure.h"
#include "os/strv.h"

/** Whether `path` is a regular file, or a link to one. */
bool file_exists(const char *path);
/** Whether `path` is a folder, or a link to one. */
bool folder_exists(const char *path);
/** A new "folder/name". */
char *path_join(const char *folder, const char *name);
/** The last component of `path`, which it points into. */
const char *path_name(const char *path);
/** `path` without its last component; "." if it has no other. */
char *path_folder(const char *path);
/** The absolute `path` as the user would type it: relative, if it is under the current folder. */
char *path_for_display(const char *path);

/** A regular file's bytes, up to 256 MB, with a zero after them. `size` and `why` may be NULL. */
char *file_read(const char *path, size_t *size, failure *why);
/** Replaces a file in one step, so that a reader or a kill never meets half of it. */
bool file_write(const char *path, const void *bytes, size_t size, failure *why);
/** file_write() for JSON, indented. */
bool file_write_json(const char *path, const json_t *value, failure *why);
/** file_write() for a string. */
bool file_write_text(const char *path, const char *text, failure *why);
/** file_read(), then file_write(). */
bool file_copy(const char *from, const char *to, failure *why);

/** Makes a folder and its missing parents. */
bool folder_make(const char *path, failure *why);
/** Makes a new private folder in `parent`, or in the system's place for them if that is NULL. */
char *folder_make_scratch(const char *parent, failure *why);
/** Adds the names in a folder that end in `suffix`, sorted, but no hidden ones. */
void folder_list(GStrv *names, const char *path, const char *suffix);
/** Removes a folder and all that is in it, following no links. */
void folder_remove(const char *path);

#endif
