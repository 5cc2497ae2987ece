/** @file
 *  Decides which accesses of a launch's history are worth a picture: those of each new finding,
 *  and a survey of how the first block of each kernel uses its arrays. */
#ifndef PITFALLS_SIM_RECORD_PICTURES_H
#define PITFALLS_SIM_RECORD_PICTURES_H

#include "protocol/finding.h"
#include "sim/record/history.h"

/** These keep a page to a size that can be read, whatever the program does. */
enum { MOST_SURVEYS = 6, MOST_ARRAYS = 5, MOST_FINDING_PICTURES = 24 };

/** The caller adds blocks, accesses and faults to `past`. */
typedef struct picture_recorder {
    history past;
    int file;
    const finding_list *findings;
    size_t findings_seen;
    size_t findings_drawn;
    const kernel *surveyed[MOST_SURVEYS];
    size_t surveyed_count;
    bool wants_survey; /**< Of the first block of this launch to end. */
} picture_recorder;

/** Appends to the file. On failure it returns NULL, and a sentence to free in `*error`. */
picture_recorder *pictures_create(const char *path, const finding_list *findings, char **error);
/** Closes the file and frees the recorder. */
void pictures_destroy(picture_recorder *self);
/** A launch starts. */
void pictures_launch(picture_recorder *self, const launch *config);
/** A block passes a barrier. */
void pictures_barrier(picture_recorder *self, const barrier_event *barrier);
/** A block ends or, with NULL, the launch does, perhaps before any block has. */
void pictures_block_end(picture_recorder *self, const block_view *block);

#endif
