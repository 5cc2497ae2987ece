#include "answer/ranking.h"

#include "base/text.h"
#include "os/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/** How much one mention in each part of a chapter counts. */
static const double name_weight = 2.0, listed_weight = 1.0, error_weight = 0.6, answer_weight = 0.6,
                    hint_weight = 0.25, prose_weight = 0.12;
/** BM25's k1 and b. */
static const double saturation = 1.4, length_correction = 0.5;
/** The worth of the other evidence, where a rare word's is about 3. */
static const double pair_weight = 0.45, concept_weight = 0.9, symptom_bonus = 8.0,
                    error_bonus = 5.0;
/** A match needs this score, and this share of the best one's. */
static const double least_score = 3.5, least_share = 0.25;
/** A text with no word of the trade needs this score, or this share of its words in the metadata.
 */
static const double telling_score = 17, least_coverage = 0.6;
static const char trade_concept[] = "=trade";

typedef struct document {
    const chapter *chapter;
    json_t *mentions;      /**< From each term to the weighted count of its mentions. */
    double length;         /**< The weighted count of all its words. */
    json_t *symptoms;      /**< An array of term sets. */
    double *symptom_sizes; /**< The worth of all the terms of each. */
    GStrv errors;          /**< As phrases. */
} document;

struct ranking {
    vocabulary known;
    document *documents;
    size_t count;
    double mean_length;
};

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static void count_mentions(json_t *mentions, const GStrv *found, double weight)
{
    for (size_t i = 0; i < strings_count(*found); i++)
        json_object_set_new(mentions, (*found)[i],
                            json_real(number_at(mentions, (*found)[i]) + weight));
}

static void add_to_set(json_t *set, const GStrv *found, double weight)
{
    for (size_t i = 0; i < strings_count(*found); i++)
        json_object_set_new(set, (*found)[i], json_real(weight));
}

/** From each distinct term to the worth of its sort. */
static json_t *term_set(const terms *found)
{
    json_t *set = json_object();
    add_to_set(set, &found->words, 1);
    add_to_set(set, &found->pairs, pair_weight);
    add_to_set(set, &found->concepts, concept_weight);
    json_object_del(set, trade_concept);
    return set;
}

static terms index_text(document *self, const vocabulary *known, const char *text, double weight)
{
    terms found = terms_of(text ? text : "", known);
    count_mentions(self->mentions, &found.words, weight);
    count_mentions(self->mentions, &found.pairs, weight);
    count_mentions(self->mentions, &found.concepts, weight);
    self->length += weight * (double)strings_count(found.words);
    return found;
}

static void index_plain(document *self, const vocabulary *known, const char *text, double weight)
{
    terms found = index_text(self, known, text, weight);
    terms_clear(&found);
}

static void index_symptom(document *self, const vocabulary *known, const char *text)
{
    terms found = index_text(self, known, text, listed_weight);
    json_array_append_new(self->symptoms, term_set(&found));
    terms_clear(&found);
}

static void index_error(document *self, const vocabulary *known, const char *text)
{
    terms found = index_text(self, known, text, error_weight);
    STRINGS_ADD(&self->errors, found.phrase);
    terms_clear(&found);
}

/** Listings are left out: every one of them allocates, copies and launches. */
static void index_prose(document *self, const vocabulary *known)
{
    char *path = path_join(self->chapter->folder, "README.md");
    char *text = file_read(path, NULL, NULL);
    char *next = text;
    for (bool is_prose = true; next; is_prose = !is_prose) {
        char *fence = strstr(next, "\n```");
        if (fence)
            *fence = '\0';
        if (is_prose)
            index_plain(self, known, next, prose_weight);
        next = fence ? fence + 1 : NULL;
    }
    free(text);
    free(path);
}

static document index_chapter(const chapter *lesson, const vocabulary *known)
{
    document self = {.chapter = lesson, .mentions = json_object(), .symptoms = json_array()};
    const json_t *answer = json_object_get(lesson->metadata, "answer");
    size_t i;
    const json_t *item;
    json_array_foreach (json_object_get(lesson->metadata, "keywords"), i, item)
        index_plain(&self, known, json_string_value(item), listed_weight);
    json_array_foreach (json_object_get(lesson->metadata, "symptoms"), i, item)
        index_symptom(&self, known, json_string_value(item));
    json_array_foreach (json_object_get(lesson->metadata, "errors"), i, item)
        index_error(&self, known, json_string_value(item));
    for (i = 0; i < strings_count(lesson->hints); i++)
        index_plain(&self, known, lesson->hints[i], hint_weight);
    index_plain(&self, known, strchrnul(lesson->id, '-'), name_weight);
    index_plain(&self, known, lesson->title, answer_weight);
    index_plain(&self, known, lesson->summary, answer_weight);
    index_symptom(&self, known, json_text(answer, "symptom"));
    index_plain(&self, known, json_text(answer, "cause"), answer_weight);
    index_plain(&self, known, json_text(answer, "fix"), hint_weight);
    index_prose(&self, known);
    return self;
}

/** Inverse document frequency, in which a passing mention counts as part of a chapter. */
static double rarity(const ranking *self, const char *term)
{
    double chapters = 0;
    for (size_t i = 0; i < self->count; i++)
        chapters += fmin(1, number_at(self->documents[i].mentions, term));
    return log(1 + ((double)self->count - chapters + 0.5) / (fmax(chapters, 1) + 0.5));
}

static void measure_symptoms(const ranking *self, document *indexed)
{
    indexed->symptom_sizes = allocate(json_array_size(indexed->symptoms), sizeof(double));
    size_t i;
    json_t *symptom;
    json_array_foreach (indexed->symptoms, i, symptom) {
        const char *term;
        const json_t *worth;
        json_object_foreach (symptom, term, worth)
            indexed->symptom_sizes[i] += json_number_value(worth) * rarity(self, term);
    }
}

ranking *ranking_new(const catalogue *chapters, const char *tables, failure *why)
{
    ranking *self = allocate(1, sizeof *self);
    if (!vocabulary_load(&self->known, tables, why)) {
        ranking_free(self);
        return NULL;
    }
    for (size_t i = 0; i < chapters->count; i++) {
        APPEND(self->documents, self->count, index_chapter(&chapters->chapters[i], &self->known));
        self->mean_length += self->documents[i].length / (double)chapters->count;
    }
    for (size_t i = 0; i < self->count; i++)
        measure_symptoms(self, &self->documents[i]);
    return self;
}

/** The cosine between two term sets, given the worth of each as a whole. */
static double likeness(json_t *query, double query_size, json_t *symptom, double symptom_size)
{
    double shared = 0;
    const char *term;
    const json_t *worth;
    json_object_foreach (symptom, term, worth)
        shared += number_at(query, term);
    return shared > 0 ? shared / sqrt(symptom_size * query_size) : 0;
}

static double score(const ranking *self, const document *candidate, json_t *query,
                    const char *phrase)
{
    double damping =
        saturation * (1 + length_correction * (candidate->length / self->mean_length - 1));
    double total = 0, query_size = 0;
    const char *term;
    json_t *item;
    json_object_foreach (query, term, item) {
        double mentions = number_at(candidate->mentions, term);
        total += json_number_value(item) * mentions * (saturation + 1) / (mentions + damping);
        query_size += json_number_value(item);
    }
    double closest = 0;
    size_t i;
    json_array_foreach (candidate->symptoms, i, item)
        closest = fmax(closest, likeness(query, query_size, item, candidate->symptom_sizes[i]));
    bool is_quoted = false;
    for (i = 0; i < strings_count(candidate->errors); i++)
        is_quoted |= strstr(phrase, candidate->errors[i]) != NULL;
    return total + symptom_bonus * closest + error_bonus * is_quoted;
}

/** The text's terms that some chapter has, each with its worth. */
static json_t *weigh_query(const ranking *self, const terms *found)
{
    json_t *all = term_set(found), *query = json_object();
    const char *term;
    const json_t *worth;
    json_object_foreach (all, term, worth) {
        bool is_known = false;
        for (size_t i = 0; i < self->count && !is_known; i++)
            is_known = json_object_get(self->documents[i].mentions, term) != NULL;
        if (is_known)
            json_object_set_new(query, term,
                                json_real(json_number_value(worth) * rarity(self, term)));
    }
    json_decref(all);
    return query;
}

/** Everyday words such as "reset" and "slow" are keywords too, so a few of them prove nothing. */
static bool is_on_topic(const document *candidate, const terms *found)
{
    for (size_t i = 0; i < strings_count(candidate->errors); i++)
        if (strstr(found->phrase, candidate->errors[i]))
            return true;
    double covered = 0;
    for (size_t i = 0; i < strings_count(found->words); i++)
        covered += number_at(candidate->mentions, found->words[i]) >= answer_weight;
    return strings_contain(&found->concepts, trade_concept) ||
           covered >= least_coverage * (double)strings_count(found->words);
}

static int best_first(const void *left, const void *right)
{
    const match *a = left, *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return (a->chapter > b->chapter) - (a->chapter < b->chapter);
}

match_list ranking_search(const ranking *self, const char *text)
{
    terms found = terms_of(text, &self->known);
    json_t *query = weigh_query(self, &found);
    match *all = allocate(self->count, sizeof *all);
    bool on_topic = false;
    for (size_t i = 0; i < self->count; i++) {
        const document *candidate = &self->documents[i];
        all[i] = (match){candidate->chapter, score(self, candidate, query, found.phrase)};
        on_topic |= all[i].score >= telling_score ||
                    (all[i].score >= least_score && is_on_topic(candidate, &found));
    }
    qsort(all, self->count, sizeof *all, best_first);

    match_list best = {0};
    while (on_topic && best.count < self->count && best.count < RANKING_MAX_MATCHES &&
           all[best.count].score >= least_share * all[0].score) {
        best.items[best.count] = all[best.count];
        best.count++;
    }
    free(all);
    json_decref(query);
    terms_clear(&found);
    return best;
}

void ranking_free(ranking *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < self->count; i++) {
        json_decref(self->documents[i].mentions);
        json_decref(self->documents[i].symptoms);
        free(self->documents[i].symptom_sizes);
        strings_clear(&self->documents[i].errors);
    }
    free(self->documents);
    vocabulary_clear(&self->known);
    free(self);
}
