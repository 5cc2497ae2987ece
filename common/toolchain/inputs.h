/** @file
 *  All that a compilation depends on in the file system, in a form that holds for a copy elsewhere.
 *
 *  The files that were read are not enough, since a new file may take the place of one. So inputs
 *  are the *folders* that a header could be looked for in, and the *names* that it could be looked
 *  for by. Their state is the contents of every file that is one of the names in one of the
 *  folders. While that is the same, every search ends as it did.
 *
 *  A *root* is a folder that may move: the source's, one given by -I, or one of the installation's.
 *  A path is made portable by putting "$0", "$1" and so on in place of its root. */
#pragma once

#include "toolchain/build.h"

/** A unit's roots, as two tables for moves_apply(). */
typedef struct roots {
    char *to_portable;
    char *to_absolute;
    size_t own_count; /**< The first so many are the user's. */
} roots;

roots roots_of(const build_plan *plan, const char *source);
/** The moves that lead from the `to_portable` of earlier roots to these. */
char *roots_moves(const roots *self, const char *earlier);
void roots_clear(roots *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(roots, roots_clear)

/** Has the preprocessor say where it searches, for inputs_describe(). */
#define INPUTS_FLAG "-Wp,-v"

/** Takes what INPUTS_FLAG made the compiler say out of `said`, and gives the folders in it. */
GStrv inputs_take_search_path(char **said);
/** The absolute paths in the make rule that a compiler wrote to `path`. */
GStrv inputs_read_rule(const char *path);
/** Whether one of the user's own among `files` matches a regular expression. */
bool inputs_mention(const roots *places, GStrv files, const char *pattern);
/** The inputs of a compilation that read `files`, as text; NULL if they cannot be known. */
char *inputs_describe(const roots *places, GStrv files, GStrv search_path);
/** A checksum of `key` and the present state of those inputs. If `since` is not 0, it is NULL when
 *  one has changed after that g_get_real_time(), as when an editor saves during a compilation. */
char *inputs_state(const roots *places, const char *key, const char *inputs, gint64 since);
