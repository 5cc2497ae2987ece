/** @file
 *  What the simulator counts. `device_work` in a `chapter.json` names these fields. */
#ifndef PITFALLS_LESSON_PROBE_COUNTS_H
#define PITFALLS_LESSON_PROBE_COUNTS_H

// Only this folder is on a chapter's include path.
#include "../protocol/counts.h"

#endif
