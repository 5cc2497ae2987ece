/** @file
 *  What a workspace remembers, in `.pitfalls/progress.json`. It is replaced in one step, under a
 *  lock, so neither a kill nor a second command can lose any of it. */
#ifndef PITFALLS_WORKSPACE_PROGRESS_H
#define PITFALLS_WORKSPACE_PROGRESS_H

#include "workspace/workspace.h"

/** A workspace's progress. */
typedef struct progress {
    const workspace *place; /**< Whose. */
    json_t *record;         /**< The file's contents. */
    FILE *lock;             /**< Held from progress_lock() to progress_clear(). */
} progress;

/** How far a chapter has come. */
typedef enum chapter_state {
    CHAPTER_NEW,     /**< As shipped. */
    CHAPTER_STARTED, /**< Edited, and not passed. */
    CHAPTER_CHANGED, /**< It passed, and was edited afterwards. */
    CHAPTER_PASSED,  /**< The file as it stands has passed. */
    CHAPTER_MISSING, /**< The workspace has no such file. */
} chapter_state;

/** Reads the progress, to look at. Clear it even if this fails. */
bool progress_read(progress *self, const workspace *place, failure *why);
/** Waits for other commands and then reads the progress, to change and save. */
bool progress_lock(progress *self, const workspace *place, failure *why);
/** Writes progress that was locked. */
bool progress_save(const progress *self, failure *why);
/** Frees it, and lets other commands in. */
void progress_clear(progress *self);

/** A chapter's entry, which is made if need be. Its keys are "passed" (the digest of the file that
 *  did), "hints" (how many were shown) and "files" (the digest of each file as it was given). */
json_t *progress_entry(const progress *self, const chapter *lesson);
/** How far a chapter has come. */
chapter_state progress_state(const progress *self, const chapter *lesson);
/** Counts the chapters that have passed. */
size_t progress_count_passed(const progress *self, const catalogue *chapters);
/** The first chapter that has not passed, going round from the one after `after`, or from the
 *  start if that is NULL. NULL if all have. */
const chapter *progress_unsolved(const progress *self, const catalogue *chapters,
                                 const chapter *after);
/** The chapter last worked on, or else the first unsolved one, or else the first. */
const chapter *progress_current(const progress *self, const catalogue *chapters);
/** Makes a chapter the one last worked on. */
void progress_visit(progress *self, const chapter *lesson);

#endif
