/** @file
 *  One page of the book, being written for Doxygen from the repository's Markdown.
 *
 *  Doxygen takes backslashes, at signs, angle brackets and much else for commands. So it is told
 *  only of the blocks. What is in each comes as finished HTML, and code in a file of its own. HTML
 *  in the Markdown stays text. */
#pragma once

#include "answer/markdown.h"
#include "book/address.h"

typedef struct sheet {
    book *book;
    const char *id;     /**< Its address, less ".html". */
    const char *source; /**< The file that links are relative to. */
    bool is_folded;     /**< Headings are within a fold, and so are no sections. */
    GHashTable *labels; /**< Those of its sections. */
    GString *text;
} sheet;

/** Starts a page; the one called "index" is the front page. The strings must outlive it. */
sheet sheet_open(book *whole, const char *id, const char *title, const char *source);
/** Adds the blocks from `first` up to `end`, which may be NULL, but not a title. */
void sheet_add_blocks(sheet *self, cmark_node *first, const cmark_node *end);
/** Adds all the blocks of a text. */
void sheet_add(sheet *self, const char *markdown);
/** Adds the text of the C or CUDA file that `target` names, as a link would. */
void sheet_add_listing(sheet *self, const char *target);
/** Adds printf-style HTML that Doxygen passes on untouched, between two blocks. */
void sheet_add_html(sheet *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
/** Starts what the reader must open to see; or with NULL ends it. */
void sheet_fold(sheet *self, const char *summary);
void sheet_close(sheet *self);
