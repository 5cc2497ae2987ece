#include "answer/terms.h"

#include "base/text.h"
#include "os/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORD = 64, MIN_STEM = 3, MAX_PHRASE_WORDS = 4 };

/** Punctuation that askers use as words. */
static const char *const symbols[] = {"<<<", "+=", "++", "**", "[]", "[", "%", "::-1", "::", "()"};

/** The first that fits is applied, round by round. British and American spellings meet too. */
static const char *const endings[][2] = {
    {"ss", "ss"},      {"us", "us"},      {"ies", "y"},    {"s", ""},    {NULL, NULL},
    {"ization", "is"}, {"isation", "is"}, {"ation", "at"}, {"ied", "y"}, {"eed", "eed"},
    {"ing", ""},       {"ed", ""},        {"ly", ""},      {"e", ""},    {NULL, NULL},
    {"iz", "is"},      {"our", "or"},     {NULL, NULL},
};

static void stem(char *word)
{
    bool round_is_done = false;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *ending = endings[i][0];
        if (!ending) {
            round_is_done = false;
        } else if (!round_is_done && g_str_has_suffix(word, ending) &&
                   strlen(word) - strlen(ending) + strlen(endings[i][1]) >= MIN_STEM) {
            stpcpy(word + strlen(word) - strlen(ending), endings[i][1]);
            round_is_done = true;
        }
    }
    // "dropped" and "drop", and so "call" and "called" too.
    size_t length = strlen(word);
    if (length > MIN_STEM && isalpha(word[length - 1]) && word[length - 1] == word[length - 2])
        word[length - 1] = '\0';
}

static void add_stem(GStrv *stems, const char *start, size_t length)
{
    char word[MAX_WORD + 1];
    size_t kept = 0;
    for (size_t i = 0; i < length && kept < MAX_WORD; i++)
        if (start[i] != '_')
            word[kept++] = (char)tolower(start[i]);
    word[kept] = '\0';
    stem(word);
    if (kept > 0)
        STRINGS_ADD(stems, word);
}

/** Whether an identifier's next part starts here: cuda|Memcpy|2D, CUDA|Error, to|_gpu. */
static bool starts_part(const char *at)
{
    return *at == '_' || (islower(at[-1]) && isupper(*at) && !isdigit(at[1])) ||
           (islower(at[-1]) && isdigit(*at) && at[1] == 'D') ||
           (isupper(at[-1]) && isupper(*at) && islower(at[1]) && islower(at[2]));
}

static void add_identifier(GStrv *stems, GStrv *wholes, const char *name, size_t length)
{
    size_t before = strings_count(*stems);
    for (size_t start = 0, end = 1; end <= length; end++) {
        if (end == length || starts_part(name + end)) {
            add_stem(stems, name + start, end - start);
            start = end;
        }
    }
    if (wholes && strings_count(*stems) > before + 1)
        add_stem(wholes, name, length);
}

static size_t identifier_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' ||
           (text[length] == '^' && length > 0))
        length++;
    return length;
}

static size_t add_symbol(GStrv *stems, const char *text)
{
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (g_str_has_prefix(text, symbols[i])) {
            STRINGS_ADD(stems, symbols[i]);
            return strlen(symbols[i]);
        }
    }
    return 1;
}

/** Adds a text's stems in order, and apart from them each identifier that has several parts. */
static void split(const char *text, GStrv *stems, GStrv *wholes)
{
    while (*text) {
        size_t length = identifier_length(text);
        if (length == 0) {
            text += add_symbol(stems, text);
        } else if (text[length - 1] == 'n' && g_str_has_prefix(text + length, "'t")) {
            STRINGS_ADD(stems, "not");
            text += length + strlen("'t");
        } else {
            add_identifier(stems, wholes, text, length);
            text += length;
        }
    }
}

static void add_entry(vocabulary *self, const char *concept, const char *entry)
{
    GStrv stems = NULL;
    split(entry, &stems, NULL);
    char *phrase = strings_join(&stems, " ");
    if (strcmp(concept, "ignored") == 0) {
        json_object_set_new(self->ignored, phrase, json_true());
    } else {
        if (!json_object_get(self->concepts, phrase))
            json_object_set_new(self->concepts, phrase, json_array());
        json_array_append_new(json_object_get(self->concepts, phrase),
                              json_sprintf("=%s", concept));
    }
    free(phrase);
    strings_clear(&stems);
}

bool vocabulary_load(vocabulary *self, const char *tables, failure *why)
{
    *self = (vocabulary){json_object(), json_object()};
    char *path = path_join(tables, "vocabulary.txt");
    char *text = file_read(path, NULL, why);
    free(path);
    if (!text)
        return false;
    GStrv lines = NULL;
    strings_split(&lines, text, "\r\n");
    for (size_t i = 0; i < strings_count(lines); i++) {
        char *colon = strchr(lines[i], ':');
        if (lines[i][0] == '#' || !colon)
            continue;
        *colon = '\0';
        GStrv entries = NULL;
        strings_split(&entries, colon + 1, ",");
        for (size_t j = 0; j < strings_count(entries); j++)
            add_entry(self, lines[i], entries[j]);
        strings_clear(&entries);
    }
    strings_clear(&lines);
    free(text);
    return true;
}

void vocabulary_clear(vocabulary *self)
{
    json_decref(self->ignored);
    json_decref(self->concepts);
    *self = (vocabulary){0};
}

static void add_concepts(terms *self, const GStrv *stems, size_t first, const vocabulary *known)
{
    char phrase[MAX_PHRASE_WORDS * (MAX_WORD + 1)];
    char *end = phrase;
    for (size_t i = first; i < strings_count(*stems) && i < first + MAX_PHRASE_WORDS; i++) {
        end = stpcpy(stpcpy(end, i > first ? " " : ""), (*stems)[i]);
        strings_from_json(&self->concepts, json_object_get(known->concepts, phrase));
    }
}

terms terms_of(const char *text, const vocabulary *known)
{
    terms self = {0};
    GStrv stems = NULL;
    split(text, &stems, &self.words);
    const char *previous = NULL;
    for (size_t i = 0; i < strings_count(stems); i++) {
        add_concepts(&self, &stems, i, known);
        if (json_object_get(known->ignored, stems[i]))
            continue;
        STRINGS_ADD(&self.words, stems[i]);
        if (previous)
            strings_format(&self.pairs, "%s %s", previous, stems[i]);
        previous = stems[i];
    }
    char *joined = strings_join(&stems, " ");
    self.phrase = text_format(" %s ", joined);
    free(joined);
    strings_clear(&stems);
    return self;
}

void terms_clear(terms *self)
{
    strings_clear(&self->words);
    strings_clear(&self->pairs);
    strings_clear(&self->concepts);
    free(self->phrase);
    *self = (terms){0};
}
