#include "sim/record/trace_file.h"

#include "base/prose.h"
#include "base/text.h"
#include "sim/check/naming.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void name_set_add(name_set *self, const char *name)
{
    if (!name || self->count == TRACE_MAX_NAMES)
        return;
    for (size_t i = 0; i < self->count; i++)
        if (self->items[i] == name || strcmp(self->items[i], name) == 0)
            return;
    self->items[self->count++] = name;
}

static void write_line(trace_file *self, const char *indent, const char *text)
{
    char *printable = prose_printable(text);
    fprintf(self->out, "%s%s\n", indent, printable);
    free(printable);
}

static phrase extent_text(extent size, const char *thing)
{
    if (size.z > 1)
        return phrase_of("%u x %u x %u %ss", size.x, size.y, size.z, thing);
    return size.y > 1 ? phrase_of("%u x %u %ss", size.x, size.y, thing)
                      : name_amount(size.x, thing);
}

static void introduce_launch(trace_file *self)
{
    if (self->has_heading)
        return;
    self->has_heading = true;
    fprintf(self->out, "%slaunch %s: ", self->rows ? "\n" : "", name_count(self->launches).text);
    write_line(self, "",
               phrase_of("kernel `%.100s`, %s of %s", name_kernel(self->config),
                         extent_text(self->config->grid, "block").text,
                         extent_text(self->config->block, "thread").text)
                   .text);
}

void trace_print(trace_file *self, trace_line kind, const char *format, ...)
{
    introduce_launch(self);
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    write_line(self, kind == TRACE_ROW ? "    " : "  ", text);
    self->rows += kind == TRACE_ROW;
    free(text);
}

bool trace_has_room(const trace_file *self)
{
    return self->rows < self->filter.limit;
}

static void withdraw_remark(trace_file *self)
{
    if (self->remark_start >= 0 && ftruncate(fileno(self->out), self->remark_start) == 0)
        fseek(self->out, self->remark_start, SEEK_SET);
    self->remark_start = -1;
}

void trace_leave_out(trace_file *self)
{
    self->left_out++;
    if (self->remark_start >= 0)
        return;
    // This stands only if the program is killed before the launch ends.
    self->remark_start = ftell(self->out);
    fputs("The rest is not shown. Narrow the trace, or raise --limit.\n", self->out);
}

void trace_begin_launch(trace_file *self, const launch *config)
{
    withdraw_remark(self);
    name_set_add(&self->kernels, name_kernel(config));
    self->has_heading = false;
    self->config = NULL;
    if (!trace_wants_kernel(&self->filter, name_kernel(config)))
        return;
    self->launches++;
    if (!self->filter.launch || self->filter.launch == self->launches)
        self->config = config;
}

static void list_names(trace_file *self, const char *label, const name_set *names)
{
    if (names->count > 0)
        fprintf(self->out, "%s%s:\n", label,
                names->count == TRACE_MAX_NAMES ? " (the first few)" : "");
    for (size_t i = 0; i < names->count; i++)
        write_line(self, "  ", names->items[i]);
}

void trace_end_launch(trace_file *self)
{
    self->config = NULL;
    withdraw_remark(self);
    self->remark_start = ftell(self->out);
    if (self->rows == 0) {
        fprintf(self->out, "No %s matches.\n", self->filter.barriers ? "shared array" : "access");
        list_names(self, "Kernels that ran", &self->kernels);
        list_names(self, "Arrays that they touched", &self->arrays);
    } else if (self->left_out > 0) {
        const char *one = self->filter.barriers ? "view is" : "access is";
        const char *many = self->filter.barriers ? "views are" : "accesses are";
        fprintf(self->out, "%s more %s not shown. Narrow the trace, or raise --limit.\n",
                name_count(self->left_out).text, self->left_out == 1 ? one : many);
    }
    fflush(self->out);
}
