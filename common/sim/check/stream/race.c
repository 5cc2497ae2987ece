#include "sim/check/stream/race.h"

#include "base/text.h"
#include "sim/check/naming.h"

#include <stdlib.h>

enum {
    FOLDED_DEPTH = 64, // How far back a new footprint looks for ones that it makes needless.
    GUARD_GRAIN = 8,
};

/** The footprints on one region. */
typedef struct pending {
    region_note note;
    stream_checker *owner;
    region *region;
    footprint *items;
    size_t count;
    vector_clock all_over; /**< Work that comes after this can race with none of them. */
} pending;

struct stream_checker {
    reporter *findings;
    stream_guard *guard;
    pending **busy; /**< The regions that have footprints. */
    size_t busy_count;
};

stream_checker *stream_checker_create(reporter *findings, stream_guard *guard)
{
    stream_checker *self = allocate(1, sizeof *self);
    *self = (stream_checker){.findings = findings, .guard = guard};
    return self;
}

void stream_checker_destroy(stream_checker *self)
{
    free(self->busy);
    free(self);
}

static void set_guard(const stream_checker *self, const footprint *item, bool is_on)
{
    if (region_is_host_visible(item->region))
        self->guard(item->region, spans_hull(&item->bytes), is_on);
}

static void release_pending(region_note *note)
{
    pending *self = (pending *)note;
    stream_checker *owner = self->owner;
    for (size_t i = 0; i < self->count; i++) {
        set_guard(owner, &self->items[i], false);
        spans_clear(&self->items[i].bytes);
    }
    for (size_t i = owner->busy_count; i-- > 0;) {
        if (owner->busy[i] == self) {
            owner->busy[i] = owner->busy[--owner->busy_count];
            break;
        }
    }
    self->region->notes[REGION_NOTE_STREAMS] = NULL;
    vector_clock_clear(&self->all_over);
    free(self->items);
    free(self);
}

static pending *pending_on(const region *array)
{
    return (pending *)array->notes[REGION_NOTE_STREAMS];
}

static bool is_over(const stream_work *work, const vector_clock *now)
{
    return work->tick <= vector_clock_tick(now, work->slot);
}

static const char *verb(const footprint *item)
{
    return item->traits & TOUCH_WRITES ? "writes" : "reads";
}

static void locate(finding *report, const footprint *item, const char *element)
{
    const stream_work *work = &item->work;
    ptx_position queued = work->queued_at;
    if (!work->stream) {
        finding_at(report, queued.file, queued.line, "the host %s %s", verb(item), element);
    } else if (!work->is_kernel) {
        finding_at(report, queued.file, queued.line, "%s in %s %s %s", work->name, work->stream,
                   verb(item), element);
    } else {
        finding_at(report, queued.file, queued.line, "kernel `%s` is launched in %s", work->name,
                   work->stream);
        finding_at(report, item->touched_at.file, item->touched_at.line, "it %s %s", verb(item),
                   element);
    }
}

static finding *describe_race(const footprint *first, const footprint *second, uint64_t offset)
{
    bool on_host = !second->work.stream;
    finding *report =
        finding_new(FINDING_ERROR, "stream-race", on_host ? "host" : "streams",
                    "race on %s between %s and %s", name_region(NULL, first->region).text,
                    first->work.stream, on_host ? "the host" : second->work.stream);
    uint32_t size = first->element_size ? first->element_size : second->element_size;
    phrase element = size ? name_element(NULL, first->region, (int64_t)offset, size)
                          : phrase_of("byte %s", name_count(offset).text);
    locate(report, first, element.text);
    locate(report, second, element.text);
    if (on_host)
        finding_explain(report,
                        "The %s is only queued, and the host does not wait for it before it goes "
                        "on to this memory.",
                        first->work.is_kernel ? "kernel" : "work");
    else
        finding_explain(report, "No event or wait orders the two streams, so either can go first.");
    finding_counts(report, on_host ? "accesses" : "pairs of operations");
    return report;
}

/** Two calls that race do so once, however many lines of a kernel are involved. */
static void report_race(stream_checker *self, const footprint *first, const footprint *second,
                        uint64_t offset)
{
    finding_key key = {"stream-race", first->work.queued_at, second->work.queued_at, 0};
    finding *known = reporter_find(self->findings, key);
    if (known)
        known->count++;
    else
        reporter_add(self->findings, key, describe_race(first, second, offset));
}

static bool can_conflict(const footprint *a, const footprint *b)
{
    unsigned agreed = TOUCH_ATOMIC | TOUCH_VOLATILE;
    return ((a->traits | b->traits) & TOUCH_WRITES) && !(a->traits & agreed && b->traits & agreed);
}

/** The latest unordered footprint that conflicts. Earlier ones are often the same mistake. */
static const footprint *find_conflict(const footprint *touched, const vector_clock *now,
                                      uint64_t *offset)
{
    const pending *known = pending_on(touched->region);
    if (!known || vector_clock_follows(now, &known->all_over))
        return NULL;
    for (size_t i = known->count; i-- > 0;) {
        const footprint *item = &known->items[i];
        if (!is_over(&item->work, now) && can_conflict(item, touched) &&
            spans_meet(&item->bytes, &touched->bytes, offset))
            return item;
    }
    return NULL;
}

void stream_checker_check(stream_checker *self, const footprint *touched, const vector_clock *now)
{
    uint64_t offset = 0;
    const footprint *other = find_conflict(touched, now, &offset);
    if (other)
        report_race(self, other, touched, offset);
}

const stream_work *stream_checker_host(stream_checker *self, const footprint *touched,
                                       const vector_clock *now)
{
    uint64_t offset = 0;
    const footprint *other = find_conflict(touched, now, &offset);
    if (other && other->traits & TOUCH_VOLATILE)
        return touched->traits & TOUCH_WRITES ? NULL : &other->work;
    if (other)
        report_race(self, other, touched, offset);
    return NULL;
}

/** Whether nothing can come between two footprints, and a finding would word them alike. */
static bool is_repeat(const footprint *a, const footprint *b)
{
    return a->work.slot == b->work.slot && a->work.tick == b->work.tick &&
           a->work.name == b->work.name && a->work.queued_at.line == b->work.queued_at.line &&
           a->touched_at.line == b->touched_at.line && a->traits == b->traits;
}

/** Whether whatever would race with `earlier` also races with `later`. */
static bool is_superseded(const footprint *earlier, const footprint *later, const vector_clock *now)
{
    return earlier->traits == later->traits && is_over(&earlier->work, now) &&
           spans_cover(&later->bytes, &earlier->bytes);
}

static pending *start_pending(stream_checker *self, region *array)
{
    pending *made = allocate(1, sizeof *made);
    *made = (pending){.note.release = release_pending, .owner = self, .region = array};
    array->notes[REGION_NOTE_STREAMS] = &made->note;
    APPEND(self->busy, self->busy_count, made);
    return made;
}

void stream_checker_add(stream_checker *self, footprint touched, const vector_clock *now)
{
    stream_checker_check(self, &touched, now);
    set_guard(self, &touched, true);
    pending *known = pending_on(touched.region);
    if (!known)
        known = start_pending(self, touched.region);

    // Folding keeps the list short in a loop that never waits.
    size_t kept = known->count > FOLDED_DEPTH ? known->count - FOLDED_DEPTH : 0;
    for (size_t i = kept; i < known->count; i++) {
        footprint *item = &known->items[i];
        if (is_repeat(item, &touched)) {
            spans_merge(&item->bytes, &touched.bytes);
            spans_clear(&touched.bytes);
            touched.bytes = item->bytes;
        } else if (is_superseded(item, &touched, now)) {
            spans_clear(&item->bytes);
        } else {
            known->items[kept++] = *item;
        }
    }
    known->count = kept;
    APPEND(known->items, known->count, touched);
    vector_clock_join(&known->all_over, now);
}

static void retire_region(pending *known, const vector_clock *host)
{
    span lifted = {UINT64_MAX, 0};
    size_t kept = 0;
    for (size_t i = 0; i < known->count; i++) {
        footprint *item = &known->items[i];
        if (!is_over(&item->work, host)) {
            known->items[kept++] = *item;
            continue;
        }
        span hull = spans_hull(&item->bytes);
        lifted.start = hull.start < lifted.start ? hull.start : lifted.start;
        lifted.end = hull.end > lifted.end ? hull.end : lifted.end;
        set_guard(known->owner, item, false);
        spans_clear(&item->bytes);
    }
    known->count = kept;

    // A guard is coarser than a byte, so lifting one can uncover its neighbours too.
    for (size_t i = 0; lifted.end && i < kept; i++) {
        span hull = spans_hull(&known->items[i].bytes);
        if (hull.start < lifted.end + GUARD_GRAIN && lifted.start < hull.end + GUARD_GRAIN)
            set_guard(known->owner, &known->items[i], true);
    }
    if (kept == 0)
        release_pending(&known->note);
}

void stream_checker_retire(stream_checker *self, const vector_clock *host)
{
    for (size_t i = self->busy_count; i-- > 0;)
        retire_region(self->busy[i], host);
}

void stream_checker_guard_registered(stream_checker *self, bool is_on)
{
    for (size_t i = 0; i < self->busy_count; i++) {
        const pending *known = self->busy[i];
        for (size_t j = 0; known->region->kind == REGION_REGISTERED && j < known->count; j++)
            set_guard(self, &known->items[j], is_on);
    }
}
