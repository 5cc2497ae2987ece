/** @file
 *  One thing that the simulator has to say about a program, and the file that carries it.
 *
 *  A simulated program appends JSON objects, one a line, to the file that the environment variable
 *  `PITFALLS_REPORT` names. A later line with the same `id` replaces an earlier one, so a finding
 *  is on disk before the program can crash and its count can still grow. */
#ifndef PITFALLS_PROTOCOL_FINDING_H
#define PITFALLS_PROTOCOL_FINDING_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/** How much a finding weighs in the verdict. */
typedef enum finding_severity {
    FINDING_ERROR,    /**< A bug: exit status 1. */
    FINDING_NOTE,     /**< Advice: never changes the exit status. */
    FINDING_UNJUDGED, /**< The run stopped short (kinds `unsupported`, `limit`): exit status 3. */
} finding_severity;

/** A source line and what happened on it. */
typedef struct finding_location {
    char *file;    /**< As the compiler recorded it. */
    unsigned line; /**< From 1; 0 when unknown. */
    char *detail;  /**< "thread 33 of block 0 writes tile[33]"; may be NULL. */
} finding_location;

enum { FINDING_MAX_LOCATIONS = 6 };

/** A finding owns its strings. */
typedef struct finding {
    unsigned id;               /**< Unique within a run. */
    finding_severity severity; /**< Error, note or unjudged. */
    char *kind;                /**< "race", "out-of-bounds" and so on. */
    char *topic;               /**< Narrows the kind, to choose a chapter; may be NULL. */
    char *message;             /**< The headline, without "error: ". */
    char *explanation;         /**< Whole sentences that follow the locations; may be NULL. */
    char *chapter;             /**< "05-shared-race", filled in by the workbook; may be NULL. */
    uint64_t count;            /**< How often it happened, the quoted time included. */
    char *counted;             /**< What `count` counts, in the plural: "accesses". May be NULL. */
    size_t location_count;     /**< Entries used in `locations`. */
    finding_location locations[FINDING_MAX_LOCATIONS]; /**< In reading order. */
} finding;

/** Findings in the order of their first occurrence. */
typedef struct finding_list {
    finding **items; /**< Owned. */
    size_t count;    /**< Entries in `items`. */
} finding_list;

/** Makes a finding with a count of 1 and a printf-style headline. */
finding *finding_new(finding_severity severity, const char *kind, const char *topic,
                     const char *format, ...) __attribute__((format(printf, 4, 5)));
/** Adds a location with a printf-style detail; those past the limit are dropped. */
void finding_at(finding *self, const char *file, unsigned line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/** Appends printf-style sentences to the explanation. */
void finding_explain(finding *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
/** Names what `count` counts, in the plural. */
void finding_counts(finding *self, const char *things);
/** Frees a finding; NULL is allowed. */
void finding_free(finding *self);

/** The finding as the `--json` contract has it. Text that is not UTF-8 is made valid. */
json_t *finding_to_json(const finding *self);
/** The reverse of finding_to_json(); NULL if the object is no finding. */
finding *finding_from_json(const json_t *object);

/** Appends a finding, which the list then owns. */
void finding_list_add(finding_list *list, finding *item);
/** Adds a report file's findings to `list`. A missing file has none; a torn line is skipped. */
void finding_list_read(finding_list *list, const char *path);
/** Counts the findings of one severity. */
size_t finding_list_count(const finding_list *list, finding_severity severity);
/** Frees the findings and empties the list. */
void finding_list_clear(finding_list *list);

/** How finding_print() writes. */
typedef struct finding_style {
    bool colour;       /**< ANSI colours. */
    bool in_workspace; /**< Point to `pitfalls hint` in place of the chapter. */
} finding_style;

/** Prints a diagnosis, quoting each location's line from its source file. */
void finding_print(FILE *out, const finding *self, finding_style style);

#endif
