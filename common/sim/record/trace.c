#include "sim/record/trace.h"

#include "base/source.h"
#include "base/table.h"
#include "base/text.h"
#include "sim/record/elements.h"
#include "sim/record/trace_contents.h"

#include <stdlib.h>
#include <string.h>

enum { DIGITS = 15, LARGEST_ACCESS = 32 };

/** A running block. */
typedef struct block_state {
    const region *shared;
    size_t shared_count;
    uint64_t barriers;       // Passed so far.
    uint64_t shown_barriers; // The last of them that the trace has named.
    ptx_position barrier;    // Where the last one is.
    bool has_rows;           // Since then.
} block_state;

struct tracer {
    json_t *options;
    trace_file file;
    hash_table blocks;        // By block slot.
    hash_table types;         // For each shared array's address, the type that it was last used as.
    ptx_position quoted;      // The line that the next row would stand under.
    phrase before[WARP_SIZE]; // What an atomic found.
};

static block_state *state_of(tracer *self, const block_view *block)
{
    return table_record(&self->blocks, &block->slot, sizeof block->slot);
}

static ptx_type *type_of(tracer *self, const region *array)
{
    return table_record(&self->types, &array->address, sizeof array->address);
}

static bool wants_block(const tracer *self, const block_view *block)
{
    const launch *config = self->file.config;
    return config && trace_wants_place(&self->file.filter.block, block->number, config->grid.x,
                                       config->grid.y);
}

/** The lanes of an event that the filter wants. `array` and `offsets` may be NULL. */
static lane_mask wanted_lanes(tracer *self, const warp_event *by, const region *array,
                              const uint64_t *offsets, uint32_t size)
{
    const trace_filter *filter = &self->file.filter;
    const launch *config = self->file.config;
    if (!config)
        return 0;
    ptx_source_name view = array ? array_view(config, array, size) : (ptx_source_name){0};
    name_set_add(&self->file.arrays, view.name);
    if (filter->barriers || !wants_block(self, by->block) ||
        !trace_wants_array(filter, view.name) ||
        !trace_wants_line(filter, by->site->position.file, by->site->position.line))
        return 0;

    lane_mask wanted = 0;
    FOR_LANES_IN (lane, by->lanes) {
        if (!trace_wants_place(&filter->thread, by->warp * WARP_SIZE + lane, config->block.x,
                               config->block.y))
            continue;
        bool has_element = filter->index_count == 0;
        // A vector access covers several elements.
        for (uint32_t at = 0; array && !has_element && at < size; at += view.element_size)
            has_element = trace_wants_element(
                filter, element_at(config, array, (int64_t)(offsets[lane] + at), size));
        wanted |= (lane_mask)has_element << lane;
    }
    return wanted;
}

static void show_barrier(tracer *self, const block_view *block)
{
    block_state *state = state_of(self, block);
    trace_print(&self->file, TRACE_HEADING, "-- %s passes barrier %s, at %s --",
                name_block(self->file.config, block->number).text, name_count(state->barriers).text,
                name_position(state->barrier).text);
    state->shown_barriers = state->barriers;
    state->has_rows = false;
    self->quoted = (ptx_position){0};
}

/** Writes the headings that a row needs. False if the limit leaves no room for it. */
static bool begin_row(tracer *self, const warp_event *by)
{
    if (!trace_has_room(&self->file)) {
        trace_leave_out(&self->file);
        return false;
    }
    block_state *state = state_of(self, by->block);
    if (state->shown_barriers != state->barriers)
        show_barrier(self, by->block);
    state->has_rows = true;
    ptx_position line = by->site->position;
    if (line.line != self->quoted.line || line.file != self->quoted.file) {
        char *quote = source_quote(line.file, line.line);
        trace_print(&self->file, TRACE_HEADING, "%s%s%s", name_position(line).text,
                    *quote ? "   " : "", quote);
        free(quote);
        self->quoted = line;
    }
    return true;
}

static void show_row(tracer *self, const warp_event *by, unsigned lane, phrase object,
                     phrase outcome)
{
    phrase thread = name_thread(self->file.config, by->block->number, by->warp * WARP_SIZE + lane);
    trace_print(&self->file, TRACE_ROW, "%s %s %s%s", thread.text, name_action(by->site),
                object.text, outcome.text);
}

static phrase object_of(const tracer *self, const region *array, uint64_t offset, uint32_t size)
{
    const launch *config = self->file.config;
    phrase element = name_element(config, array, (int64_t)offset, size);
    if (name_in_source(config, array).name)
        return element;
    return phrase_of("%s of %s", element.text, name_region(config, array).text);
}

/** What a lane stores, or else what memory holds for it. */
static phrase value_of(const tracer *self, const warp_access *access, unsigned lane)
{
    uint8_t bytes[LARGEST_ACCESS];
    if (access->by.site->kind == ACCESS_WRITE)
        memcpy(bytes, access->values + lane * access->size, access->size);
    else if (is_never_written(access->region, access->offsets[lane], access->size))
        return phrase_of("? (never written)");
    else
        region_read(access->region, access->offsets[lane], bytes, access->size);
    ptx_source_name view = array_view(self->file.config, access->region, access->size);
    ptx_type type = value_type(&view, access->by.site->type, access->size);
    return value_text(bytes, access->size, (value_format){type, DIGITS});
}

/** A warp's atomic is seen only before and after all its lanes. */
static phrase change_of(const tracer *self, const warp_access *access, unsigned lane)
{
    unsigned together = 0;
    FOR_LANES_IN (other, access->by.lanes)
        together += access->offsets[other] == access->offsets[lane];
    phrase change =
        phrase_of(": %s -> %s", self->before[lane].text, value_of(self, access, lane).text);
    return together > 1 ? phrase_of("%s (%u threads together)", change.text, together) : change;
}

static void show_access(tracer *self, const warp_access *access, lane_mask lanes)
{
    FOR_LANES_IN (lane, lanes) {
        if (!begin_row(self, &access->by))
            continue;
        phrase outcome = access->by.site->kind == ACCESS_UPDATE
                             ? change_of(self, access, lane)
                             : phrase_of(" = %s", value_of(self, access, lane).text);
        show_row(self, &access->by, lane,
                 object_of(self, access->region, access->offsets[lane], access->size), outcome);
    }
}

void trace_access(tracer *self, const warp_access *access)
{
    if (self->file.filter.barriers && access->region->kind == REGION_SHARED)
        *type_of(self, access->region) = access->by.site->type;
    lane_mask lanes =
        wanted_lanes(self, &access->by, access->region, access->offsets, access->size);
    if (access->by.site->kind != ACCESS_UPDATE)
        show_access(self, access, lanes);
    else if (trace_has_room(&self->file))
        FOR_LANES_IN (lane, lanes)
            self->before[lane] = value_of(self, access, lane);
}

void trace_updated(tracer *self, const warp_access *access)
{
    if (access->by.site->kind == ACCESS_UPDATE)
        show_access(self, access,
                    wanted_lanes(self, &access->by, access->region, access->offsets, access->size));
}

void trace_fault(tracer *self, const access_fault *fault)
{
    if (!fault->offsets)
        return;
    const uint64_t *offsets = fault->offsets;
    FOR_LANES_IN (lane, wanted_lanes(self, &fault->by, fault->region, offsets, fault->size)) {
        if (!begin_row(self, &fault->by))
            continue;
        phrase object = fault->region ? object_of(self, fault->region, offsets[lane], fault->size)
                                      : phrase_of("an address outside device memory");
        show_row(self, &fault->by, lane, object, phrase_of(", %s", fault_remark(fault->cause)));
    }
}

/** Shows the block's shared arrays under the heading for its last barrier, or for its end. */
static void show_contents(tracer *self, const block_view *block, bool at_end)
{
    const block_state *state = state_of(self, block);
    bool has_heading = false;
    for (const region *array = state->shared; array < state->shared + state->shared_count;
         array++) {
        if (!trace_wants_contents(&self->file, array, *type_of(self, array)))
            continue;
        if (!has_heading && trace_has_room(&self->file) && at_end)
            trace_print(&self->file, TRACE_HEADING, "-- %s ends --",
                        name_block(self->file.config, block->number).text);
        else if (!has_heading && trace_has_room(&self->file))
            show_barrier(self, block);
        has_heading = true;
        if (!trace_contents(&self->file, array, *type_of(self, array))) {
            trace_leave_out(&self->file);
            return;
        }
    }
}

void trace_barrier(tracer *self, const barrier_event *barrier)
{
    if (!wants_block(self, barrier->block))
        return;
    block_state *state = state_of(self, barrier->block);
    state->barriers++;
    state->barrier = barrier->arrivals[0].by.site->position;
    const trace_filter *filter = &self->file.filter;
    if (filter->barriers && trace_wants_line(filter, state->barrier.file, state->barrier.line))
        show_contents(self, barrier->block, false);
    else if (state->has_rows && self->file.left_out == 0)
        show_barrier(self, barrier->block);
}

void trace_block(tracer *self, const block_view *block, const region *shared, size_t count)
{
    *state_of(self, block) = (block_state){.shared = shared, .shared_count = count};
}

void trace_block_end(tracer *self, const block_view *block)
{
    if (wants_block(self, block) && self->file.filter.barriers && !self->file.filter.line)
        show_contents(self, block, true);
}

void trace_launch(tracer *self, const launch *config)
{
    table_clear(&self->types);
    self->quoted = (ptx_position){0};
    trace_begin_launch(&self->file, config);
}

void trace_launch_end(tracer *self)
{
    trace_end_launch(&self->file);
}

void trace_destroy(tracer *self)
{
    if (self->file.out)
        fclose(self->file.out);
    table_clear(&self->blocks);
    table_clear(&self->types);
    json_decref(self->options);
    free(self);
}

tracer *trace_create(const char *path, const char *filter, char **error)
{
    tracer *self = allocate(1, sizeof *self);
    self->blocks.record_size = sizeof(block_state);
    self->types.record_size = sizeof(ptx_type);
    self->options = json_loads(filter ? filter : "{}", 0, NULL);
    self->file.remark_start = -1;
    *error = trace_filter_parse(self->options, &self->file.filter);
    if (!*error && !(self->file.out = fopen(path, "we")))
        *error = text_format("cannot trace to %s: %m", path);
    if (*error) {
        trace_destroy(self);
        return NULL;
    }
    // A kernel that never ends is killed, and what it did first is just what is wanted then.
    setlinebuf(self->file.out);
    return self;
}
