#include "sim/record/scenes.h"

#include "base/text.h"

scene *scene_create(const history *past, const history_entry *about, picture_kind kind,
                    picture_rank rank, phrase title)
{
    const char *array = access_view(past, about).name;
    scene *self = allocate(1, sizeof *self);
    self->kind = kind;
    self->rank = rank;
    self->kernel = phrase_of("%s", name_kernel(past->config));
    self->title = phrase_of("Kernel %.60s: %s", self->kernel.text, title.text);
    self->array = phrase_of("%s", array ? array : "");
    scene_quote(self, 0, about->site);
    return self;
}

void scene_quote(scene *self, unsigned which, const site *where)
{
    const char *file = where->position.file;
    snprintf(self->lines[which].file, sizeof self->lines[which].file, "%s", file ? file : "");
    self->lines[which].number = where->position.line;
}
