#include "sim/check/stream/race.h"

#include "base/text.h"

enum { WORD_BITS = 64 };

/** The bytes of one region that one source line has touched so far, with a bit for each. */
typedef struct marks {
    footprint touched;
    uint64_t *bits;
    uint64_t word_count;
    uint64_t first_word; /**< With `last_word`, bounds the bits that are set. */
    uint64_t last_word;
} marks;

typedef struct stream_observer {
    observer base;
    stream_checker *checker;
    stream_work work;
    const vector_clock *now;
    bool watches_device;
    uint64_t launch;
    marks *lines;
    size_t line_count;
} stream_observer;

static unsigned traits_of(const site *where)
{
    return (where->kind != ACCESS_READ ? TOUCH_WRITES : 0U) |
           (where->traits & SITE_ATOMIC ? TOUCH_ATOMIC : 0U) |
           (where->traits & SITE_VOLATILE ? TOUCH_VOLATILE : 0U);
}

static marks *marks_for(stream_observer *self, const warp_access *access)
{
    const site *where = access->by.site;
    unsigned traits = traits_of(where);
    for (size_t i = self->line_count; i-- > 0;) {
        const footprint *known = &self->lines[i].touched;
        if (known->region == access->region && known->touched_at.line == where->position.line &&
            known->traits == traits)
            return &self->lines[i];
    }
    marks made = {
        .touched =
            {self->work, access->region, {0}, traits, access->size, where->position, self->launch},
        .word_count = access->region->size / WORD_BITS + 1,
        .first_word = UINT64_MAX,
    };
    made.bits = sparse_map(made.word_count * sizeof *made.bits);
    APPEND(self->lines, self->line_count, made);
    return &self->lines[self->line_count - 1];
}

static void mark(marks *self, uint64_t start, uint64_t size)
{
    uint64_t first = start / WORD_BITS;
    uint64_t last = (start + size - 1) / WORD_BITS;
    uint64_t from_start = UINT64_MAX << start % WORD_BITS;
    for (uint64_t word = first; word < last; word++, from_start = UINT64_MAX)
        self->bits[word] |= from_start;
    self->bits[last] |= from_start & UINT64_MAX >> -(start + size) % WORD_BITS;
    self->first_word = first < self->first_word ? first : self->first_word;
    self->last_word = last > self->last_word ? last : self->last_word;
}

static bool is_watched(const stream_observer *self, const region *array)
{
    bool on_device = array->kind == REGION_DEVICE || array->kind == REGION_VARIABLE ||
                     array->kind == REGION_CONSTANT;
    return on_device ? self->watches_device : region_is_host_visible(array);
}

static void on_launch(observer *base, const launch *config)
{
    ((stream_observer *)base)->launch = config->number;
}

static void on_access(observer *base, const warp_access *access)
{
    stream_observer *self = (stream_observer *)base;
    if (!is_watched(self, access->region))
        return;
    marks *line = marks_for(self, access);
    if (access->shape == SHAPE_CONSECUTIVE)
        mark(line, access->offsets[0], (uint64_t)access->size * WARP_SIZE);
    else if (access->shape == SHAPE_UNIFORM)
        mark(line, access->offsets[0], access->size);
    else if (access->shape == SHAPE_ROWS || access->shape == SHAPE_REPEATS)
        for (unsigned lane = 0; lane < WARP_SIZE; lane += ROW_LANES)
            mark(line, access->offsets[lane],
                 (uint64_t)access->size * (is_in_rows(access) ? ROW_LANES : 1));
    else
        FOR_LANES_IN (lane, access->by.lanes)
            mark(line, access->offsets[lane], access->size);
}

static span_list marked_spans(const marks *self)
{
    span_list spans = {0};
    for (uint64_t word = self->first_word; word <= self->last_word; word++) {
        uint64_t base = word * WORD_BITS;
        for (uint64_t bits = self->bits[word]; bits;) {
            // Adding the lowest bit clears the lowest run, and carries to just past it.
            uint64_t carried = bits + (bits & -bits);
            uint64_t end = carried ? (uint64_t)__builtin_ctzll(carried) : WORD_BITS;
            spans_append(&spans, (span){base + (uint64_t)__builtin_ctzll(bits), base + end});
            bits &= carried;
        }
    }
    return spans;
}

static void on_launch_end(observer *base, UNUSED const launch_result *result)
{
    stream_observer *self = (stream_observer *)base;
    for (size_t i = 0; i < self->line_count; i++) {
        marks *line = &self->lines[i];
        line->touched.bytes = marked_spans(line);
        stream_checker_add(self->checker, line->touched, self->now);
        sparse_unmap(line->bits, line->word_count * sizeof *line->bits);
    }
    self->line_count = 0;
}

static void destroy(observer *base)
{
    free(((stream_observer *)base)->lines);
    free(base);
}

observer *stream_observer_create(stream_checker *checker, stream_work work, const vector_clock *now,
                                 bool watches_device)
{
    stream_observer *self = allocate(1, sizeof *self);
    *self = (stream_observer){
        .base = {.ignores = 1 << CLASS_SHARED,
                 .on_launch = on_launch,
                 .on_access = on_access,
                 .on_launch_end = on_launch_end,
                 .destroy = destroy},
        .checker = checker,
        .work = work,
        .now = now,
        .watches_device = watches_device,
    };
    return &self->base;
}
