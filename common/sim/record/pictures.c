#include "base/text.h"
#include "sim/record/choose.h"
#include "sim/record/recorder.h"

#include <stdlib.h>

/** These keep a page to a size that can be read, whatever the program does. */
enum { MOST_KERNELS = 6, MOST_FINDINGS = 24 };

typedef struct painter {
    observer base;
    FILE *out;
    const finding_list *findings;
    size_t findings_seen;
    size_t findings_drawn;
    history past;
    const kernel *surveyed[MOST_KERNELS];
    size_t surveyed_count;
    bool wants_survey; // Of the first block of this launch to end.
    uint64_t latest_block;
} painter;

/** Called when a stretch between barriers is complete, so that all of its threads are there. */
static void draw_new_findings(painter *self)
{
    for (; self->findings_seen < self->findings->count && self->findings_drawn < MOST_FINDINGS;
         self->findings_seen++) {
        const finding *item = self->findings->items[self->findings_seen];
        picture made = picture_of_finding(&self->past, item);
        if (!made.svg)
            continue;
        made.explains = true;
        made.finding = item->id;
        picture_send(self->out, made);
        self->findings_drawn++;
    }
}

static void end_block(painter *self, uint64_t block)
{
    draw_new_findings(self);
    if (self->wants_survey)
        survey_block(&self->past, block, self->out);
    self->wants_survey = false;
}

static void on_launch(observer *base, const launch *config)
{
    painter *self = (painter *)base;
    history_begin(&self->past, config);
    self->findings_seen = self->findings->count;
    size_t known = 0;
    while (known < self->surveyed_count && self->surveyed[known] != config->kernel)
        known++;
    self->wants_survey = known == self->surveyed_count && known < MOST_KERNELS;
    if (self->wants_survey)
        self->surveyed[self->surveyed_count++] = config->kernel;
}

static void on_launch_end(observer *base, const launch_result *result)
{
    (void)result;
    painter *self = (painter *)base;
    end_block(self, self->latest_block);
}

static void on_block(observer *base, const block_view *block, region *shared, size_t count)
{
    (void)shared, (void)count;
    painter *self = (painter *)base;
    self->latest_block = block->number;
    history_add_block(&self->past, block);
}

static void on_block_end(observer *base, const block_view *block, region *shared, size_t count)
{
    (void)shared, (void)count;
    end_block((painter *)base, block->number);
}

static void on_access(observer *base, const warp_access *access)
{
    history_add_access(&((painter *)base)->past, access);
}

static void on_fault(observer *base, const access_fault *fault)
{
    history_add_fault(&((painter *)base)->past, fault);
}

static void on_barrier(observer *base, const barrier_event *barrier)
{
    painter *self = (painter *)base;
    history_add_barrier(&self->past, barrier);
    draw_new_findings(self);
}

static void destroy(observer *base)
{
    painter *self = (painter *)base;
    history_clear(&self->past);
    fclose(self->out);
    free(self);
}

observer *picture_recorder_create(const check_context *context)
{
    const char *path = getenv(PICTURES_VARIABLE);
    if (!path)
        return NULL;
    FILE *out = fopen(path, "ae");
    if (!out) {
        fprintf(stderr, "pitfalls: cannot write pictures to %s: %m\n", path);
        return NULL;
    }
    painter *self = allocate(1, sizeof *self);
    self->base = (observer){
        .on_launch = on_launch,
        .on_launch_end = on_launch_end,
        .on_block = on_block,
        .on_block_end = on_block_end,
        .on_access = on_access,
        .on_fault = on_fault,
        .on_barrier = on_barrier,
        .destroy = destroy,
    };
    self->out = out;
    self->findings = reporter_findings(context->findings);
    return &self->base;
}
