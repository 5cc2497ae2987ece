/** @file
 *  Checks the finished site's links. */
#ifndef PITFALLS_BOOK_LINKS_H
#define PITFALLS_BOOK_LINKS_H

#include "os/failure.h"

/** Fails, naming each, if a page in the folder refers to a file or an anchor that is not there, or
 *  loads anything from the network. Links to other sites are not followed. */
bool links_check(const char *folder, failure *why);

#endif
