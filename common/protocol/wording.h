/** @file
 *  The one place where blocks, threads, actions and elements are put into words. */
#ifndef PITFALLS_PROTOCOL_WORDING_H
#define PITFALLS_PROTOCOL_WORDING_H

#include "protocol/finding.h"

/** A short text, cut if need be, and returned by value so that it can be an argument of printf. */
typedef struct phrase {
    char text[200];
} phrase;

phrase phrase_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** "block 3" or "block (0, 3)". */
phrase word_block(finding_index block);
/** "thread 33 of block 0" or "thread (1, 2) of block (0, 3)". */
phrase word_thread(finding_index block, finding_index thread);
/** "reads", "writes" or "atomically updates"; NULL for none. */
const char *word_action(finding_action action);
/** "tile[2][33]", "out[-1]" or "total"; "element 7" if `array` is NULL. */
phrase word_element(const char *array, finding_index element);
/** A location's thread, action and element, as far as they are known, and then the remark. The
 *  caller frees it. It is NULL if there is nothing to say. */
char *word_location(const finding_location *at, const char *remark);

#endif
