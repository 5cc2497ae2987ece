#include "sim/record/trace_contents.h"

#include <string.h>

enum { ROW_VALUES = 8, ROW_WIDTH = 56, LARGEST_ELEMENT = 64, DIGITS = 6 };

static finding_index index_of(const contents *self, int64_t element)
{
    uint32_t size = self->view.element_size;
    return element_at(self->config, self->array, element * size, size);
}

static bool is_wanted(const contents *self, int64_t element)
{
    return element < self->count && trace_wants_element(self->filter, index_of(self, element));
}

static void skip_unwanted(contents *self)
{
    while (self->next < self->count && !is_wanted(self, self->next))
        self->next++;
}

contents contents_open(const launch *config, const trace_filter *filter, const region *array,
                       ptx_type accessed)
{
    ptx_source_name view =
        array_view(config, array, accessed == PTX_NO_TYPE ? 1 : ptx_type_size(accessed));
    contents self = {config, filter, array, view, accessed, 0, 0};
    if (trace_wants_array(filter, view.name))
        self.count = (int64_t)(array->size / view.element_size);
    skip_unwanted(&self);
    return self;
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
    return value_text(&self->view, self->accessed, bytes, size, DIGITS);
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

phrase contents_take_row(contents *self)
{
    int64_t first = self->next;
    int64_t end = first + run_length(self, first);
    phrase values = value_of(self, first);
    if (end - first >= ROW_VALUES)
        values = strcmp(values.text, "?") ? phrase_of("all %s", values.text)
                                          : phrase_of("never written");
    else
        for (end = first + 1;
             end - first < ROW_VALUES && strlen(values.text) < ROW_WIDTH && is_wanted(self, end) &&
             !starts_row_of_array(self, end) && run_length(self, end) < ROW_VALUES;
             end++)
            values = phrase_of("%s  %s", values.text, value_of(self, end).text);
    self->next = end;
    skip_unwanted(self);
    if (end - first == 1)
        return phrase_of("%s: %s", name_of(self, first).text, values.text);
    return phrase_of("%s to %s: %s", name_of(self, first).text, name_of(self, end - 1).text,
                     values.text);
}
