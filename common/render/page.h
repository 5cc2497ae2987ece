/** @file
 *  One self-contained web page about a run. */
#ifndef PITFALLS_RENDER_PAGE_H
#define PITFALLS_RENDER_PAGE_H

#include "protocol/finding.h"
#include "protocol/picture.h"

/** What goes on the page. */
typedef struct page {
    const char *summary;          /**< The verdict, in a sentence. */
    const char *build_messages;   /**< What the compilers said; may be empty. */
    const finding_list *findings; /**< Each is followed by its pictures. */
    const picture_list *pictures; /**< The rest come after the findings. */
    char *const *sources;         /**< Paths of the files to list, before those of the findings. */
    size_t source_count;          /**< Entries in `sources`; at least one. */
    finding_style style;          /**< For the findings' text; without colour. */
} page;

/** Writes the page. It has no script and refers to no other file. */
void page_write(FILE *out, const page *self);

#endif
