/** @file
 *  The folder in which a student edits copies of the exercises: ROOT/NN-slug/NAME.cu. */
#ifndef PITFALLS_WORKSPACE_WORKSPACE_H
#define PITFALLS_WORKSPACE_WORKSPACE_H

#include "course/catalogue.h"
#include "course/installation.h"

/** The folder that marks a workspace's root, and holds its progress and backups. */
#define WORKSPACE_STATE ".pitfalls"

/** A workspace. */
typedef struct workspace {
    char *root; /**< Absolute. */
} workspace;

/** What workspace_init() did. */
typedef struct workspace_changes {
    size_t added;   /**< Exercises that were not there. */
    size_t updated; /**< Unedited files that were replaced by newer ones. */
    size_t kept;    /**< Edited files, which were left alone. */
} workspace_changes;

/** Looks from the current folder upwards, then at the checkout's work/. */
bool workspace_find(workspace *self, const installation *home);
/** Makes a workspace, or brings one up to date without touching an edited file. Beside the
 *  chapters it gets a README, the primer and lesson.h. */
bool workspace_init(workspace *self, const char *folder, const installation *home,
                    const catalogue *chapters, workspace_changes *changes, failure *why);
/** The path of a chapter's file in the workspace, given the path or name of the shipped one. */
char *workspace_path(const workspace *self, const chapter *lesson, const char *shipped);
/** The chapter whose folder is the current one, or NULL. */
const chapter *workspace_chapter_here(const workspace *self, const catalogue *chapters);
/** Puts the shipped exercise back. `backup` gets the path of the copy that keeps the student's
 *  version, or NULL if there was nothing to keep. */
bool workspace_reset(const workspace *self, const chapter *lesson, char **backup, failure *why);
/** Frees it. */
void workspace_clear(workspace *self);

#endif
