/** @file
 *  The kinds of finding, and the topics that narrow them to choose a chapter. Their names are
 *  stored in reports and in courses' metadata, so they never change. */
#ifndef PITFALLS_PROTOCOL_KINDS_H
#define PITFALLS_PROTOCOL_KINDS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum finding_severity {
    FINDING_ERROR,    /**< A bug: exit status 1. */
    FINDING_NOTE,     /**< Advice: never changes the exit status. */
    FINDING_UNJUDGED, /**< The run stopped short: exit status 3. */
} finding_severity;

typedef enum finding_kind {
    KIND_OUT_OF_BOUNDS,
    KIND_MISALIGNED,
    KIND_USE_AFTER_FREE,
    KIND_UNINITIALIZED,
    KIND_RACE,
    KIND_BARRIER_DIVERGENCE,
    KIND_WARP_MASK,
    KIND_HOST_POINTER,
    KIND_DEVICE_POINTER,
    KIND_API_ERROR,
    KIND_STREAM_RACE,
    KIND_ASSERT,
    KIND_HANG,
    KIND_CRASH,
    KIND_LEAK,
    KIND_UNREAD_WRITE,
    KIND_SKIPPED_BARRIER,
    KIND_UNCOALESCED,
    KIND_BANK_CONFLICT,
    KIND_REMOVED_API,
    KIND_UNWRITTEN_TAIL,
    KIND_LOST_OUTPUT,
    KIND_LIMIT,
    KIND_UNSUPPORTED,
    FINDING_KINDS
} finding_kind;

/** A topic may belong to several kinds. */
typedef enum finding_topic {
    TOPIC_NONE,
    TOPIC_HOST,
    TOPIC_COPY,
    TOPIC_GLOBAL_BEFORE,
    TOPIC_GLOBAL_AFTER,
    TOPIC_GLOBAL_FAR,
    TOPIC_GLOBAL_WRAPPED,
    TOPIC_SHARED,
    TOPIC_DYNAMIC_SHARED,
    TOPIC_LOCAL,
    TOPIC_CONSTANT,
    TOPIC_NULL,
    TOPIC_GLOBAL_PARTIAL,
    TOPIC_GLOBAL,
    TOPIC_SHARED_WRITE_WRITE,
    TOPIC_SHARED_READ_AFTER_WRITE,
    TOPIC_SHARED_WRITE_AFTER_READ,
    TOPIC_LOST_UPDATE,
    TOPIC_WARP,
    TOPIC_BLOCKS,
    TOPIC_ARGUMENT,
    TOPIC_NESTED,
    TOPIC_LAUNCH,
    TOPIC_FREE,
    TOPIC_OTHER,
    TOPIC_STREAMS,
} finding_topic;

/** What a chapter teaches, and a finding is an instance of: "race" or "race/warp". */
typedef struct finding_type {
    finding_kind kind;
    finding_topic topic;
} finding_type;

typedef struct kind_info {
    const char *name;
    finding_severity severity; /**< What a new finding has. A failed call may become a note. */
    const char *meaning;       /**< One line of Markdown. */
    bool explains_symptom;     /**< A note that may be why a program is wrong or slow. */
} kind_info;

typedef struct topic_info {
    finding_type type;
    const char *name;
    const char *meaning;
} topic_info;

extern const kind_info kind_table[FINDING_KINDS];
/** Every topic of every kind. A row without a name ends it. */
extern const topic_info topic_table[];

/** NULL if the type has no topic, or one that its kind lacks. */
const char *topic_name(finding_type type);
/** Reads "kind" or "kind/topic"; false if the tables have no such thing. */
bool finding_type_parse(const char *text, finding_type *type);
/** "kind" or "kind/topic", for the caller to free. */
char *finding_type_name(finding_type type) __attribute__((returns_nonnull));
/** Whether `type` is `wanted`, or narrows a `wanted` that has no topic. */
bool finding_type_matches(finding_type type, finding_type wanted);

#endif
