/** @file
 *  The text of a trace: rows up to a limit, under headings, and a closing remark. */
#ifndef PITFALLS_SIM_RECORD_TRACE_FILE_H
#define PITFALLS_SIM_RECORD_TRACE_FILE_H

#include "protocol/trace_filter.h"
#include "sim/event/launch.h"

enum { TRACE_MAX_NAMES = 12 };

/** Only rows count against the limit. */
typedef enum trace_line { TRACE_HEADING, TRACE_ROW } trace_line;

/** The first few distinct names of some kind. */
typedef struct name_set {
    const char *items[TRACE_MAX_NAMES]; /**< Owned by the program's modules. */
    size_t count;
} name_set;

/** A trace being written. */
typedef struct trace_file {
    FILE *out;
    trace_filter filter;
    const launch *config; /**< The launch in hand if it is wanted, else NULL. */
    uint64_t launches;    /**< Of the kernels that are wanted. */
    bool has_heading;     /**< This launch has been introduced. */
    uint64_t rows;        /**< Written so far. */
    uint64_t left_out;    /**< Accesses or barriers past the limit. */
    long remark_start;    /**< Where the closing remark starts, or -1 while there is none. */
    name_set kernels;     /**< That have run: to offer when nothing matches. */
    name_set arrays;      /**< That the wanted launches touched; likewise. */
} trace_file;

/** Adds a name if there is room; NULL is ignored. */
void name_set_add(name_set *self, const char *name);

/** Takes back the closing remark, and sets `config` if the launch is wanted. */
void trace_begin_launch(trace_file *self, const launch *config);
/** Writes the closing remark, since the program may end at any time from now. */
void trace_end_launch(trace_file *self);
/** Whether the limit allows another row. */
bool trace_has_room(const trace_file *self);
/** Counts an access or a barrier for which there is no room. */
void trace_leave_out(trace_file *self);
/** Writes a printf-style line. */
void trace_print(trace_file *self, trace_line kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
