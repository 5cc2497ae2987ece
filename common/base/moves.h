/** @file
 *  Folders that have moved since a program was compiled. A copy of some sources shares the cached
 *  program of the original, whose debug information names the original's files. */
#pragma once

/** The environment variable that tells a program its moves. */
#define MOVES_VARIABLE "PITFALLS_MOVED_FOLDERS"

/** Where `path` is now, as a new string. `moves`, which may be NULL, has two lines for each folder:
 *  where it was, and where it is. Of the folders that hold `path`, the innermost counts. */
char *moves_apply(const char *moves, const char *path) __attribute__((returns_nonnull));
