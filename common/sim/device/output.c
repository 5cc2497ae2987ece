#include "sim/device/output.h"

#include "base/text.h"
#include "sim/device/parts.h"

#include <stdio_ext.h>
#include <stdlib.h>

/** Past this, output is shown early rather than lost. */
enum { HELD_BYTES = 1 << 20 };

struct output {
    FILE *held;
    char *buffer;
    ptx_position last_launch;
};

static ssize_t pass_on(void *destination, const char *bytes, size_t size)
{
    return (ssize_t)fwrite(bytes, 1, size, destination);
}

struct output *output_create(FILE *destination)
{
    struct output *self = allocate(1, sizeof *self);
    self->held = fopencookie(destination, "w", (cookie_io_functions_t){.write = pass_on});
    if (!self->held)
        out_of_memory();
    self->buffer = sparse_map(HELD_BYTES);
    setvbuf(self->held, self->buffer, _IOFBF, HELD_BYTES);
    return self;
}

void output_destroy(struct output *self)
{
    output_discard(self);
    fclose(self->held);
    sparse_unmap(self->buffer, HELD_BYTES);
    free(self);
}

bool output_discard(struct output *self)
{
    bool had_any = __fpending(self->held) > 0;
    __fpurge(self->held);
    return had_any;
}

FILE *output_for_launch(struct output *self, ptx_position line)
{
    self->last_launch = line;
    return self->held;
}

void device_show_output(device *gpu)
{
    fflush(gpu->output->held);
}

void device_lose_output(device *gpu)
{
    if (!output_discard(gpu->output))
        return;
    finding *note =
        finding_create(KIND_LOST_OUTPUT, TOPIC_NONE, "what a kernel printed is never shown");
    ptx_position launched = gpu->output->last_launch;
    finding_at(note, launched.file, launched.line, "the program ends without waiting for this");
    finding_explain(note, "A kernel's printf appears only when the host waits for the device, as "
                          "in cudaDeviceSynchronize().");
    reporter_insert(gpu->findings, (report_key){.kind = KIND_LOST_OUTPUT}, note);
}
