#include "sim/record/pictures.h"

#include "base/text.h"
#include "sim/record/choose.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/** Called when a stretch between barriers is complete, so that all of its threads are there. */
static void draw_new_findings(picture_recorder *self)
{
    for (; self->findings_seen < self->findings->count &&
           self->findings_drawn < MOST_FINDING_PICTURES;
         self->findings_seen++) {
        const finding *item = self->findings->items[self->findings_seen];
        scene *made = scene_of_finding(&self->past, item);
        if (!made)
            continue;
        made->has_finding = true;
        made->finding = item->identity;
        scene_write(self->file, made);
        scene_free(made);
        self->findings_drawn++;
    }
}

void pictures_launch(picture_recorder *self, const launch *config)
{
    history_begin(&self->past, config);
    self->findings_seen = self->findings->count;
    size_t known = 0;
    while (known < self->surveyed_count && self->surveyed[known] != config->kernel)
        known++;
    self->wants_survey = known == self->surveyed_count && known < MOST_SURVEYS;
    if (self->wants_survey)
        self->surveyed[self->surveyed_count++] = config->kernel;
}

void pictures_barrier(picture_recorder *self, const barrier_event *barrier)
{
    history_add_barrier(&self->past, barrier);
    draw_new_findings(self);
}

void pictures_block_end(picture_recorder *self, const block_view *block)
{
    draw_new_findings(self);
    if (self->wants_survey)
        survey_block(&self->past, block ? block->number : self->past.newest_block, self->file);
    self->wants_survey = false;
}

picture_recorder *pictures_create(const char *path, const finding_list *findings, char **error)
{
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0) {
        *error = text_format("cannot write pictures to %s: %m", path);
        return NULL;
    }
    picture_recorder *self = allocate(1, sizeof *self);
    *self = (picture_recorder){.file = file, .findings = findings};
    return self;
}

void pictures_destroy(picture_recorder *self)
{
    history_clear(&self->past);
    close(self->file);
    free(self);
}
