/** @file
 *  A picture of a run, and the file that carries it.
 *
 *  When the environment variable `PITFALLS_PICTURES` names a file, a simulated program appends its
 *  pictures there as JSON objects, one a line. */
#ifndef PITFALLS_PROTOCOL_PICTURE_H
#define PITFALLS_PROTOCOL_PICTURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/** The environment variable. */
#define PICTURES_VARIABLE "PITFALLS_PICTURES"

/** How every title starts, as a format for the kernel's name. */
#define PICTURE_TITLE_OPENING "Kernel %.60s: "

/** What a picture shows. */
typedef enum picture_kind {
    PICTURE_ELEMENTS, /**< Threads against the elements that they touch. */
    PICTURE_RACE,     /**< Two lines that touch the same elements, with or without a barrier. */
    PICTURE_TREE,     /**< A reduction. */
    PICTURE_SECTORS,  /**< One warp's access to global memory. */
    PICTURE_BANKS,    /**< One warp's access to shared memory. */
    PICTURE_KINDS,    /**< How many kinds there are. */
} picture_kind;

/** How much a picture has to say. The first of the highest rank is a run's main picture. */
typedef enum picture_rank {
    RANK_DETAIL,    /**< An access that is as quick as it can be. */
    RANK_MAPPING,   /**< Which thread takes which element. */
    RANK_EXCHANGE,  /**< How threads hand values on. */
    RANK_STRUCTURE, /**< A whole algorithm. */
    RANK_SLOW,      /**< An access that wastes time. */
    RANK_LOSS,      /**< Values that go nowhere. */
    RANK_ERROR,     /**< An error finding. */
} picture_rank;

/** A picture owns its strings. */
typedef struct picture {
    picture_kind kind; /**< What it shows. */
    picture_rank rank; /**< How much that matters. */
    char *title;       /**< Its heading. */
    char *array;       /**< The name of the array in it; empty if that has none. */
    bool explains;     /**< Whether it belongs to a finding. */
    unsigned finding;  /**< That finding's id. */
    char *svg;         /**< An `<svg>` element, which is also a whole SVG file. */
} picture;

/** Pictures in the order of the run. */
typedef struct picture_list {
    picture *items; /**< Owned. */
    size_t count;   /**< Entries in `items`. */
} picture_list;

/** Which picture is wanted. */
typedef struct picture_choice {
    picture_kind kind; /**< PICTURE_KINDS for any. */
    const char *name;  /**< An array or a kernel; NULL for any. */
} picture_choice;

/** Appends a picture to a pictures file, and frees its strings. */
void picture_send(FILE *out, picture item);
/** Frees a picture's strings. */
void picture_free(picture item);
/** The pictures in a file. A missing file has none; a torn line is skipped. */
picture_list picture_list_read(const char *path);
/** Frees the pictures and empties the list. */
void picture_list_clear(picture_list *list);

/** The word for a kind on the command line, such as "race". */
const char *picture_kind_name(picture_kind kind);
/** Reads "KIND" or "KIND:NAME", which the choice then points into; NULL means any picture. */
bool picture_choice_parse(const char *text, picture_choice *choice);
/** The main picture among those that fit the choice, or NULL. */
const picture *picture_list_choose(const picture_list *list, picture_choice choice);

#endif
