#include "answer/terms.h"

#include "base/text.h"
#include "os/files.h"

#include <ctype.h>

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

static void add_stem(GPtrArray *stems, const char *start, size_t length)
{
    char word[MAX_WORD + 1];
    size_t kept = 0;
    for (size_t i = 0; i < length && kept < MAX_WORD; i++)
        if (start[i] != '_')
            word[kept++] = g_ascii_tolower(start[i]);
    word[kept] = '\0';
    stem(word);
    if (kept > 0)
        g_ptr_array_add(stems, g_strdup(word));
}

/** Whether an identifier's next part starts here: cuda|Memcpy|2D, CUDA|Error, to|_gpu. */
static bool starts_part(const char *at)
{
    return *at == '_' || (islower(at[-1]) && isupper(*at) && !isdigit(at[1])) ||
           (islower(at[-1]) && isdigit(*at) && at[1] == 'D') ||
           (isupper(at[-1]) && isupper(*at) && islower(at[1]) && islower(at[2]));
}

static void add_identifier(GPtrArray *stems, GPtrArray *wholes, const char *name, size_t length)
{
    size_t before = stems->len;
    for (size_t start = 0, end = 1; end <= length; end++) {
        if (end == length || starts_part(name + end)) {
            add_stem(stems, name + start, end - start);
            start = end;
        }
    }
    if (wholes && stems->len > before + 1)
        add_stem(wholes, name, length);
}

static size_t add_symbol(GPtrArray *stems, const char *text)
{
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (strncmp(text, symbols[i], strlen(symbols[i])) == 0) {
            g_ptr_array_add(stems, g_strdup(symbols[i]));
            return strlen(symbols[i]);
        }
    }
    return 1;
}

/** A text's stems in order. Each identifier that has several parts is also added to `wholes`. */
static GStrv split(const char *text, GPtrArray *wholes)
{
    GPtrArray *stems = g_ptr_array_new();
    while (*text) {
        size_t length = 0;
        while (g_ascii_isalnum(text[length]) || text[length] == '_' ||
               (text[length] == '^' && length > 0))
            length++;
        if (length == 0) {
            text += add_symbol(stems, text);
        } else if (strncmp(text + length - 1, "n't", 3) == 0) {
            g_ptr_array_add(stems, g_strdup("not"));
            text += length + strlen("'t");
        } else {
            add_identifier(stems, wholes, text, length);
            text += length;
        }
    }
    g_ptr_array_add(stems, NULL);
    return (GStrv)g_ptr_array_free(stems, false);
}

static void add_entry(vocabulary *self, const char *concept, const char *entry)
{
    g_auto(GStrv) stems = split(entry, NULL);
    g_autofree char *phrase = g_strjoinv(" ", stems);
    if (!g_hash_table_contains(self, phrase))
        g_hash_table_insert(self, g_strdup(phrase), g_ptr_array_new_with_free_func(g_free));
    g_ptr_array_add(g_hash_table_lookup(self, phrase), g_strconcat("=", concept, NULL));
}

vocabulary *vocabulary_load(const char *tables, failure *why)
{
    vocabulary *self =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autofree char *path = g_build_filename(tables, "vocabulary.txt", NULL);
    g_autofree char *text = file_read(path, NULL, why);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        char *colon = strchr(*line, ':');
        if (**line == '#' || !colon)
            continue;
        *colon = '\0';
        g_auto(GStrv) entries = g_strsplit(colon + 1, ",", -1);
        for (char **entry = entries; *entry; entry++)
            add_entry(self, *line, *entry);
    }
    return self;
}

static void add_concepts(terms *self, char *const *stems, vocabulary *known)
{
    char phrase[MAX_PHRASE_WORDS * (MAX_WORD + 1)];
    char *end = phrase;
    for (size_t i = 0; stems[i] && i < MAX_PHRASE_WORDS; i++) {
        end = stpcpy(stpcpy(end, i > 0 ? " " : ""), stems[i]);
        GPtrArray *concepts = g_hash_table_lookup(known, phrase);
        if (concepts)
            g_ptr_array_extend(self->concepts, concepts, NULL, NULL);
    }
}

terms terms_of(const char *text, vocabulary *known)
{
    terms self = {g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free),
                  .concepts = g_ptr_array_new()};
    g_auto(GStrv) stems = split(text, self.words);
    const char *previous = NULL;
    for (char **word = stems; *word; word++) {
        add_concepts(&self, word, known);
        GPtrArray *meanings = g_hash_table_lookup(known, *word);
        if (meanings && g_ptr_array_find_with_equal_func(meanings, "=ignored", g_str_equal, NULL))
            continue;
        g_ptr_array_add(self.words, g_strdup(*word));
        if (previous)
            g_ptr_array_add(self.pairs, g_strconcat(previous, " ", *word, NULL));
        previous = *word;
    }
    g_autofree char *joined = g_strjoinv(" ", stems);
    self.phrase = g_strconcat(" ", joined, " ", NULL);
    return self;
}

bool terms_have_concept(const terms *self, const char *concept)
{
    return g_ptr_array_find_with_equal_func(self->concepts, concept, g_str_equal, NULL);
}

void terms_clear(terms *self)
{
    g_ptr_array_unref(self->words);
    g_ptr_array_unref(self->pairs);
    g_ptr_array_unref(self->concepts);
    g_free(self->phrase);
}
