/** @file
 *  Reads a JSON object that a person wrote, key by key, and notes what is wrong with it.
 *
 *  The code that reads is the schema: a key is known because it was asked for, so
 *  schema_finish() can name the rest. A value of the wrong type is noted and read as absent. */
#pragma once

#include "base/arena.h"
#include "os/strv.h"

typedef enum key_need { KEY_OPTIONAL, KEY_EXPECTED } key_need;

/** What is wrong with one file. The vectors are NULL while they are empty. */
typedef struct schema_notes {
    GStrv faults;    /**< Sentences, each starting with the file's path. */
    GStrv omissions; /**< The expected keys that are absent, such as "bug.tests". */
    char *file;
    arena memory; /**< Owns what the readers make. */
} schema_notes;

/** One object that is being read. Start the top of a file with its `object`, "" and the `notes`. */
typedef struct schema {
    json_t *object;     /**< NULL if it is absent, and then so is everything in it. */
    const char *prefix; /**< "bug.finding.", or "" at the top. */
    GStrv known;
    schema_notes *notes;
} schema;

void schema_fault(schema_notes *notes, const char *format, ...) G_GNUC_PRINTF(2, 3);
/** The most similar of the `known` names; NULL if there are none. */
const char *schema_nearest(const char *name, GStrv known);

/** Notes the keys that nobody asked for, and frees the reader. */
void schema_finish(schema *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(schema, schema_finish)

/** The value of a key if it has that type, or else NULL. */
json_t *schema_value(schema *self, const char *key, json_type type, key_need need);
/** A string, which lives as long as the JSON does, or NULL. */
const char *schema_text(schema *self, const char *key, key_need need);
/** A vector, never NULL, of a list's strings, which lives as long as the notes do. */
GStrv schema_texts(schema *self, const char *key, key_need need);
/** Starts on an object within this one. */
schema schema_object(schema *self, const char *key, key_need need);
/** Starts on an object in the list under `key`. */
schema schema_item(const schema *self, const char *key, size_t index);
