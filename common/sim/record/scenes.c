#include "sim/record/scenes.h"

#include "base/prose.h"

phrase scene_title(const history *past, phrase rest)
{
    return phrase_of(PICTURE_TITLE_OPENING "%s", name_kernel(past->config), rest.text);
}

picture scene_finish(const history *past, const deed *about, picture made, canvas *on,
                     const char *caption)
{
    const char *name = deed_view(past, about).source.name;
    made.title = prose_printable(on->title);
    made.array = prose_printable(name ? name : "");
    made.svg = canvas_close(on, caption);
    return made;
}
