/** @file
 *  Ranks the chapters for a question or a pasted error.
 *
 *  The score is BM25 over weighted fields of the metadata and the text, with words, pairs of
 *  words and concepts as its terms. To that it adds the likeness of the chapter's closest listed
 *  symptom, and a bonus for an error text that is quoted whole. */
#ifndef PITFALLS_ANSWER_RANKING_H
#define PITFALLS_ANSWER_RANKING_H

#include "answer/terms.h"
#include "course/catalogue.h"

/** The most chapters that a search gives. */
enum { RANKING_MAX_MATCHES = 5 };

/** A chapter that fits. */
typedef struct match {
    const chapter *chapter; /**< Which. */
    double score;           /**< Higher is better. */
} match;

/** The chapters that fit, best first. */
typedef struct match_list {
    match items[RANKING_MAX_MATCHES]; /**< The matches. */
    size_t count;                     /**< Entries used; 0 for a text about something else. */
} match_list;

/** The chapters, indexed. */
typedef struct ranking ranking;

/** Indexes the chapters, which must outlive it. `tables` is the folder of the vocabulary. */
ranking *ranking_new(const catalogue *chapters, const char *tables, failure *why);
/** The chapters that fit a text. */
match_list ranking_search(const ranking *self, const char *text);
/** Frees an index; NULL is allowed. */
void ranking_free(ranking *self);

#endif
