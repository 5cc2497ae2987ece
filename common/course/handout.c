#include "course/handout.h"

enum { HINTS_KEPT = 2 };

void handout_remove_fix(json_t *answer)
{
    json_object_del(answer, "fix");
    json_object_del(answer, "code");
    // How to check a fix often says what it is.
    json_object_del(answer, "check");
}

json_t *handout_metadata(const chapter *lesson)
{
    json_t *metadata = json_deep_copy(lesson->metadata);
    json_object_del(metadata, "wrong");

    json_t *hints = json_object_get(metadata, "hints");
    while (json_array_size(hints) > HINTS_KEPT)
        json_array_remove(hints, HINTS_KEPT);

    handout_remove_fix(json_object_get(metadata, "answer"));
    return metadata;
}
