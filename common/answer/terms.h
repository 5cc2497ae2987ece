/** @file
 *  From a question or a chapter's text to the terms that a search compares. */
#ifndef PITFALLS_ANSWER_TERMS_H
#define PITFALLS_ANSWER_TERMS_H

#include "os/failure.h"
#include "os/strv.h"

/** What `data/vocabulary.txt` says of words. */
typedef struct vocabulary {
    json_t *ignored;  /**< Its keys are the stems that mean nothing alone. */
    json_t *concepts; /**< From a phrase's stems to an array of the concepts that it stands for. */
} vocabulary;

/** A text, taken apart. */
typedef struct terms {
    GStrv words;    /**< Stems, with `cudaMemcpy2D` both whole and in parts. */
    GStrv pairs;    /**< Each two neighbours among the words. */
    GStrv concepts; /**< What its words and phrases stand for. */
    char *phrase;   /**< All its stems in order, with a space on each side of each. */
} terms;

/** Reads the vocabulary in the folder `tables`. Clear it even if this fails. */
bool vocabulary_load(vocabulary *self, const char *tables, failure *why);
/** Frees it. */
void vocabulary_clear(vocabulary *self);

/** Takes a text apart. */
terms terms_of(const char *text, const vocabulary *known);
/** Frees the terms. */
void terms_clear(terms *self);

#endif
