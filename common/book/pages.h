/** @file
 *  Which pages the book has, and in what order. */
#ifndef PITFALLS_BOOK_PAGES_H
#define PITFALLS_BOOK_PAGES_H

#include "course/catalogue.h"
#include "course/installation.h"

/** Writes Doxygen's input to `folder`/pages, and the pictures to `folder`/html. */
bool pages_write(const installation *home, const catalogue *chapters, const char *folder,
                 failure *why);

#endif
