/** @file
 *  One chapter: its files, and its `chapter.json` as a checked record. The fields are named as the
 *  keys, which docs/writing-a-chapter.md explains. A text that is absent is NULL, and a list that
 *  is absent is empty. */
#pragma once

#include "course/schema.h"
#include "os/failure.h"

#include <stdint.h>

typedef struct advice {
    const char *symptom, *cause, *fix, *code, *check;
} advice;

typedef struct citation {
    const char *title, *url;
} citation;

typedef struct wrong_fix {
    const char *file;
    const char *test; /**< The one that must reject it, or "device_work". */
} wrong_fix;

/** A count of the probe that some test must reach. */
typedef struct least_count {
    const char *name;
    uint64_t least;
} least_count;

typedef struct chapter {
    char *id; /**< "04-uneven-reduction". */
    unsigned number;

    const char *title, *part, *summary, *exercise; /**< Never NULL. */
    const char *picture, *fixed_picture;
    GStrv builds_on, hints, teaches, errors, symptoms, keywords;
    struct {
        GStrv tests;
        struct {
            const char *kind;
            GStrv lines;
        } finding;
    } bug;
    advice answer;
    citation rule;
    citation *reports;
    wrong_fix *wrong;
    least_count *device_work;
    size_t report_count, wrong_count, device_work_count;

    char *folder;       /**< chapters/NN-slug. It is absolute, as the next five are. */
    char *source;       /**< The buggy NAME.cu. */
    char *header;       /**< NAME.h. */
    char *main;         /**< main.c. */
    char *tests_folder; /**< tests/chapters/NN-slug. */
    char *solution;     /**< solutions/NN-slug/NAME.cu; NULL in a handout. */

    schema_notes notes; /**< What is wrong with `chapter.json`, though the chapter opens. */
    json_t *metadata;   /**< Owns the texts. Only chapter.c reads it. */
} chapter;

/** Reads `data`/chapters/`id`. Only bad JSON, or the lack of a text that is never NULL, is a
 *  failure. Clear it even then. */
bool chapter_read(chapter *self, const char *data, const char *id, failure *why);
void chapter_clear(chapter *self);

/** What a graded course's students may see: a new copy of the metadata without the last hint, the
 *  wrong fixes and the answer's fix. */
json_t *handout_metadata(const chapter *lesson);
/** Takes the fix out of a chapter's `answer`, or out of a remedy. */
void handout_remove_fix(json_t *answer);
