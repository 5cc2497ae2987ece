/** @file
 *  The chapters, as their `chapter.json` files describe them. */
#ifndef PITFALLS_COURSE_CATALOGUE_H
#define PITFALLS_COURSE_CATALOGUE_H

#include "os/failure.h"
#include "os/strv.h"
#include "protocol/finding.h"

/** One chapter. The paths are absolute. */
typedef struct chapter {
    char *id;             /**< "04-uneven-reduction". */
    unsigned number;      /**< 4. */
    json_t *metadata;     /**< All of `chapter.json`; docs/writing-a-chapter.md has the keys. */
    const char *title;    /**< From the metadata. */
    const char *part;     /**< From the metadata. */
    const char *summary;  /**< From the metadata. */
    const char *exercise; /**< NAME, from the metadata. */
    GStrv hints;          /**< Three; two in a handout. */
    char *folder;         /**< chapters/NN-slug. */
    char *source;         /**< The buggy NAME.cu. */
    char *header;         /**< NAME.h. */
    char *main;           /**< main.c. */
    char *tests_folder;   /**< tests/chapters/NN-slug. */
    char *solution;       /**< solutions/NN-slug/NAME.cu; NULL in a handout. */
} chapter;

/** All chapters, in order. */
typedef struct catalogue {
    chapter *chapters; /**< Owned. */
    size_t count;      /**< Entries in `chapters`. */
} catalogue;

/** Reads every chapter under `data`/chapters. There must be at least one. */
bool catalogue_load(catalogue *self, const char *data, failure *why);
/** Finds a chapter by "4", "04", "04-uneven-reduction" or "uneven-reduction". `why` may be NULL. */
const chapter *catalogue_find(const catalogue *self, const char *name, failure *why);
/** The first chapter whose `teaches` has "kind" or "kind/topic"; NULL if none does. */
const chapter *catalogue_teacher_of(const catalogue *self, const char *subject);
/** The chapter that teaches a finding's kind and topic, or else its kind; NULL if none does. */
const chapter *catalogue_teacher(const catalogue *self, const finding *item);
/** Fills in the `chapter` of each finding. */
void catalogue_link(const catalogue *self, finding_list *findings);
/** Frees the chapters. */
void catalogue_clear(catalogue *self);

#endif
