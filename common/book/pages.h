/** @file
 *  Which pages the book has, and in what order. */
#pragma once

#include "book/address.h"

/** Writes Doxygen's input to `folder`/pages, and the pictures to `folder`/html. */
bool pages_write(book self, const char *folder);
