/** @file
 *  What a graded course's students may see of a chapter's metadata. */
#ifndef PITFALLS_COURSE_HANDOUT_H
#define PITFALLS_COURSE_HANDOUT_H

#include "course/catalogue.h"

/** Takes the fix out of a chapter's `answer`, or out of a remedy. */
void handout_remove_fix(json_t *answer);
/** A new copy of the metadata without the last hint, the wrong fixes and the answer's fix. */
json_t *handout_metadata(const chapter *lesson);

#endif
