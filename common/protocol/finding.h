/** @file
 *  One thing that the simulator has to say about a program. Code reads a finding's fields; its
 *  sentences are only for people. */
#ifndef PITFALLS_PROTOCOL_FINDING_H
#define PITFALLS_PROTOCOL_FINDING_H

#include "protocol/kinds.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

typedef enum finding_action {
    ACTION_NONE,
    ACTION_READ,
    ACTION_WRITE,
    ACTION_UPDATE
} finding_action;

enum { FINDING_MAX_LOCATIONS = 6, FINDING_MAX_AXES = 4 };

/** The index of a block, a thread or an element. */
typedef struct finding_index {
    bool is_known;
    unsigned rank;                  /**< The axes in use; 0 for a variable that is no array. */
    int64_t axes[FINDING_MAX_AXES]; /**< As they are written: (x, y, z), or [row][column]. */
    int64_t flat;                   /**< The same index along one axis. */
} finding_index;

/** A source line and what happened on it. All but the line may be missing. */
typedef struct finding_location {
    const char *file; /**< As the compiler recorded it. */
    unsigned line;    /**< From 1; 0 when unknown. */
    uint64_t launch;  /**< From 1, in the order in which its process ran them. */
    finding_index block;
    finding_index thread;
    finding_action action;
    const char *array;     /**< Its name in the source. */
    finding_index element; /**< From where that name points. */
    int64_t offset;        /**< With `element`: bytes from the start of the allocation. */
    uint64_t allocation;   /**< With `element`: that start. It does not leave the process. */
    const char *detail;    /**< All that in words: "thread 33 of block 0 writes tile[33]". */
} finding_location;

/** A finding owns its strings, and those of its locations. */
typedef struct finding {
    unsigned id;       /**< From 1, and unique within a report. */
    uint64_t identity; /**< Unique among a run's processes, but not repeatable, so not shown. */
    finding_type type;
    finding_severity severity;
    char *kind;        // OLD: use type.kind
    char *topic;       // OLD: use type.topic
    char *message;     /**< The headline, without "error: ". */
    char *explanation; /**< Whole sentences that follow the locations; may be NULL. */
    char *chapter;     /**< "05-shared-race", filled in by the command; may be NULL. */
    uint64_t count;    /**< How often it happened, the quoted time included. */
    char *counted;     /**< What `count` counts, in the plural: "accesses". May be NULL. */
    size_t location_count;
    finding_location locations[FINDING_MAX_LOCATIONS]; /**< In reading order. */
} finding;

/** Findings in the order of their first occurrence. */
typedef struct finding_list {
    finding **items;
    size_t count;
} finding_list;

/** Makes a finding with its kind's severity, a count of 1 and a printf-style headline. */
finding *finding_create(finding_kind kind, finding_topic topic, const char *format, ...)
    __attribute__((format(printf, 3, 4), returns_nonnull));
/** Adds a copy of `at`, unless the finding is full. Its detail is made of its thread, action and
 *  element, and then the printf-style remark, which may be NULL. */
void finding_locate(finding *self, finding_location at, const char *remark, ...)
    __attribute__((format(printf, 3, 4)));
/** finding_locate() for a line of which nothing but the remark is known. */
#define finding_at(self, path, number, ...) \
    finding_locate(self, (finding_location){.file = (path), .line = (number)}, __VA_ARGS__)
/** Adds a copy of another finding's location, unless the finding is full. */
void finding_copy_location(finding *self, const finding_location *at);
/** Appends printf-style sentences to the explanation. */
void finding_explain(finding *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
/** Names what `count` counts, in the plural. */
void finding_counts(finding *self, const char *things);
/** NULL is allowed. */
void finding_free(finding *self);

/** The finding as `--json` has it. Text that is not UTF-8 is made valid. */
json_t *finding_to_json(const finding *self);
/** The reverse of finding_to_json(); NULL if the object is no finding. */
finding *finding_from_json(const json_t *object);

/** Appends a finding, which the list then owns. */
void finding_list_add(finding_list *list, finding *item);
/** Adds a report file's findings to `list`. A missing file has none; a torn line is skipped. */
void finding_list_read(finding_list *list, const char *path);
size_t finding_list_count(const finding_list *list, finding_severity severity);
/** Frees the findings and empties the list. */
void finding_list_clear(finding_list *list);

// OLD: use finding_create
finding *finding_new(finding_severity severity, const char *kind, const char *topic,
                     const char *format, ...) __attribute__((format(printf, 4, 5)));
// OLD place: include render/finding_print.h
typedef struct finding_style {
    bool colour;
    bool in_workspace; /**< Point to `pitfalls hint` in place of the chapter. */
} finding_style;

/** Prints a diagnosis, quoting each location's line from its source file. */
void finding_print(FILE *out, const finding *self, finding_style style);

#endif
