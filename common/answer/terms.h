/** @file
 *  From a question or a chapter's text to the terms that a search compares. */
#pragma once

#include "os/failure.h"

/** `data/vocabulary.txt`: from a phrase's stems to an array of the concepts that it stands for. */
typedef GHashTable vocabulary;

typedef struct terms {
    GPtrArray *words;    /**< Stems, with `cudaMemcpy2D` both whole and in parts. */
    GPtrArray *pairs;    /**< Each two neighbours among the words. */
    GPtrArray *concepts; /**< What its words and phrases stand for, such as "=hang". */
    char *phrase;        /**< All its stems in order, with a space on each side of each. */
} terms;

/** Reads the vocabulary in the folder `tables`. If that fails it is empty. */
vocabulary *vocabulary_load(const char *tables, failure *why);

/** Takes a text apart. The vocabulary must outlive the result. */
terms terms_of(const char *text, vocabulary *known);
bool terms_have_concept(const terms *self, const char *concept);
void terms_clear(terms *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(terms, terms_clear)
