/** @file
 *  One page of the book, being written for Doxygen from the repository's Markdown. */
#ifndef PITFALLS_BOOK_SHEET_H
#define PITFALLS_BOOK_SHEET_H

#include "book/inline.h"
#include "course/catalogue.h"

/** What the pages share. Sources are read from the current folder. */
typedef struct site {
    const catalogue *chapters; /**< The chapters. */
    char *pages;               /**< The folder of Doxygen's input. */
    char *html;                /**< The folder of its output, where pictures go directly. */
    unsigned files;            /**< How many have been written to `pages`; it keeps their order. */
    failure *why;              /**< The first thing that went wrong. */
} site;

/** An open page. It must not move. */
typedef struct sheet {
    linker links;       /**< Resolves links from `source`. */
    site *book;         /**< The book that it is in. */
    const char *id;     /**< Its address, less ".html". */
    const char *source; /**< The path that links are relative to. */
    bool is_folded;     /**< Headings are within a fold, and so are no sections. */
    GStrv labels;       /**< Those of its sections. */
    FILE *out;          /**< Collects `text`. */
    char *text;         /**< What has been written. */
    size_t size;        /**< Bytes in `text`. */
} sheet;

/** Starts a page; the one called "index" is the front page. `id` must outlive it. */
void sheet_open(sheet *self, site *book, const char *id, const char *title);
/** Adds Markdown that stands in the file `source`, but not its title. */
void sheet_add(sheet *self, const char *source, const char *markdown);
/** Writes the page's file. */
void sheet_close(sheet *self);

/** A new copy of the title that a Markdown text starts with; of `otherwise` if it has none. */
char *sheet_title(const char *markdown, const char *otherwise);
/** A new page id or label: the prefix, a hyphen, and the name as GitHub would make an anchor. */
char *sheet_id(const char *prefix, const char *name);
/** The new id of the page that holds docs/NAME.md. */
char *sheet_id_of_document(const char *file_name);

#endif
