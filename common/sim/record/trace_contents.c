#include "sim/record/trace_contents.h"

#include "sim/record/elements.h"

#include <string.h>

enum { ROW_VALUES = 8, ROW_WIDTH = 56, ROWS_UNASKED = 8, LARGEST_ELEMENT = 64, DIGITS = 6 };

typedef struct contents {
    const trace_file *trace;
    const region *array;
    ptx_source_name view;
    value_format format;
    int64_t count; // Of elements.
} contents;

static contents contents_of(const trace_file *trace, const region *array, ptx_type accessed)
{
    uint32_t size = accessed == PTX_NO_TYPE ? 1 : ptx_type_size(accessed);
    ptx_source_name view = array_view(trace->config, array, size);
    size = view.element_size;
    return (contents){trace,
                      array,
                      view,
                      {value_type(&view, accessed, size), DIGITS},
                      (int64_t)(array->size / size)};
}

static finding_index index_of(const contents *self, int64_t element)
{
    uint32_t size = self->view.element_size;
    return element_at(self->trace->config, self->array, element * size, size);
}

static bool is_wanted(const contents *self, int64_t element)
{
    return element < self->count &&
           trace_wants_element(&self->trace->filter, index_of(self, element));
}

/** The first wanted element from `element` on, or the count. */
static int64_t next_wanted(const contents *self, int64_t element)
{
    while (element < self->count && !is_wanted(self, element))
        element++;
    return element;
}

static phrase value_of(const contents *self, int64_t element)
{
    uint32_t size = self->view.element_size;
    uint64_t offset = (uint64_t)element * size;
    if (is_never_written(self->array, offset, size))
        return phrase_of("?");
    uint8_t bytes[LARGEST_ELEMENT];
    size = size < sizeof bytes ? size : sizeof bytes;
    region_read(self->array, offset, bytes, size);
    return value_text(bytes, size, self->format);
}

static phrase name_of(const contents *self, int64_t element)
{
    return word_element(self->view.name, index_of(self, element));
}

/** How many wanted elements from `first` on look the same. */
static int64_t run_length(const contents *self, int64_t first)
{
    phrase value = value_of(self, first);
    int64_t end = first + 1;
    while (is_wanted(self, end) && strcmp(value_of(self, end).text, value.text) == 0)
        end++;
    return end - first;
}

static bool starts_row_of_array(const contents *self, int64_t element)
{
    finding_index index = index_of(self, element);
    return index.rank > 1 && index.axes[index.rank - 1] == 0;
}

/** The row that starts at `*element`, which is moved past it. */
static phrase take_row(const contents *self, int64_t *element)
{
    int64_t first = *element;
    int64_t same = run_length(self, first);
    phrase values = value_of(self, first);
    if (same >= ROW_VALUES) {
        *element += same;
        values = strcmp(values.text, "?") ? phrase_of("all %s", values.text)
                                          : phrase_of("never written");
    } else {
        while (++*element - first < ROW_VALUES && strlen(values.text) < ROW_WIDTH &&
               is_wanted(self, *element) && !starts_row_of_array(self, *element) &&
               run_length(self, *element) < ROW_VALUES)
            values = phrase_of("%s  %s", values.text, value_of(self, *element).text);
    }
    if (*element - first == 1)
        return phrase_of("%s: %s", name_of(self, first).text, values.text);
    return phrase_of("%s to %s: %s", name_of(self, first).text, name_of(self, *element - 1).text,
                     values.text);
}

bool trace_wants_contents(const trace_file *trace, const region *array, ptx_type accessed)
{
    contents self = contents_of(trace, array, accessed);
    return trace_wants_array(&trace->filter, self.view.name) && next_wanted(&self, 0) < self.count;
}

bool trace_contents(trace_file *trace, const region *array, ptx_type accessed)
{
    contents self = contents_of(trace, array, accessed);
    int64_t element = next_wanted(&self, 0);
    for (int rows = 0; element < self.count; rows++, element = next_wanted(&self, element)) {
        if (!trace_has_room(trace))
            return false;
        // A long array would use up the limit at the first barrier.
        if (rows == ROWS_UNASKED && trace->filter.index_count == 0) {
            trace_print(trace, TRACE_HEADING, "  and %s more; --array '%s[]' shows them all",
                        name_count((uint64_t)(self.count - element)).text,
                        self.view.name ? self.view.name : "NAME");
            break;
        }
        trace_print(trace, TRACE_ROW, "%s", take_row(&self, &element).text);
    }
    return true;
}
