#include "sim/device/device.h"

#include "base/text.h"
#include "sim/cudart/errors.h"
#include "sim/cudart/registry.h"
#include "sim/device/schedule.h"
#include "sim/host/host_access.h"
#include "sim/host/host_lines.h"
#include "sim/host/leaks.h"
#include "sim/host/sanitizers.h"

#include <pthread.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <unistd.h>

#define DEFAULT_MEMORY (UINT64_C(16) << 30)
#define DEFAULT_INSTRUCTIONS UINT64_C(7000000000)

enum { KERNEL_OUTPUT_BYTES = 1 << 20 };

static device the_device;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static _Thread_local unsigned depth;

static uint64_t limit_from(const char *variable, uint64_t otherwise)
{
    const char *text = getenv(variable);
    uint64_t value = text ? strtoull(text, NULL, 10) : 0;
    return value ? value : otherwise;
}

static ssize_t pass_to_stdout(void *unused, const char *bytes, size_t size)
{
    (void)unused;
    return (ssize_t)fwrite(bytes, 1, size, stdout);
}

/** Past the buffer's size, output is shown early rather than lost. */
static FILE *open_kernel_output(void)
{
    static char buffer[KERNEL_OUTPUT_BYTES];
    FILE *output = fopencookie(NULL, "w", (cookie_io_functions_t){.write = pass_to_stdout});
    setvbuf(output, buffer, _IOFBF, sizeof buffer);
    return output;
}

/** As on a GPU, what a kernel printed is lost if the program ends without waiting for it. */
static void drop_kernel_output(device *self)
{
    if (__fpending(self->kernel_output) == 0)
        return;
    __fpurge(self->kernel_output);
    finding *note =
        finding_new(FINDING_NOTE, "lost-output", NULL, "what a kernel printed is never shown");
    ptx_position launched = self->schedule->last_launch;
    finding_at(note, launched.file, launched.line, "the program ends without waiting for this");
    finding_explain(note, "A kernel's printf appears only when the host waits for the device, as "
                          "in cudaDeviceSynchronize().");
    reporter_add(self->findings, (finding_key){.kind = "lost-output"}, note);
}

static void on_program_exit(int status, void *unused)
{
    (void)unused;
    HOLD_DEVICE(gpu, NULL);
    // A program that gives up on an error is not expected to tidy up.
    if (!gpu->fault && (status == 0 || !errors_were_asked_about(gpu)))
        leaks_report(gpu);
    drop_kernel_output(gpu);
    device_finish(gpu, status);
}

/** Runs before the program's own constructors, so that the exit handler runs after theirs. */
__attribute__((constructor(101))) static void start(void)
{
    device *self = &the_device;
    self->memory_limit = limit_from("PITFALLS_MAX_MEMORY", DEFAULT_MEMORY);
    self->memory_size = self->memory_limit > DEFAULT_MEMORY ? self->memory_limit : DEFAULT_MEMORY;
    self->instruction_budget = limit_from("PITFALLS_MAX_INSTRUCTIONS", DEFAULT_INSTRUCTIONS);
    self->skips_kernels = limit_from("PITFALLS_SKIP_KERNELS", 0);
    self->findings = reporter_create(getenv("PITFALLS_REPORT"));
    self->memory = memory_create(self->memory_limit);
    library_files *libraries = library_files_create(getenv("PITFALLS_LIBRARY_FOLDERS"));
    host_lines_pass_over(libraries);
    self->code = program_create(self->memory, libraries);
    self->registry = registry_create();
    self->schedule = schedule_create();
    self->pending = stream_checker_create(self->findings, host_guard);
    self->context = (check_context){self->findings, self->memory, &self->counts};
    self->kernel_output = open_kernel_output();
    sanitizers_listen();
    crashes_listen();
    leaks_listen();
    on_exit(on_program_exit, NULL);
}

device *device_enter(const char *call)
{
    pthread_mutex_lock(&lock);
    if (depth++ == 0)
        the_device.call = call;
    return &the_device;
}

void device_leave(device **self)
{
    if (depth == 1)
        reporter_flush((*self)->findings);
    depth--;
    pthread_mutex_unlock(&lock);
}

bool device_is_entered(void)
{
    return depth > 0;
}

void device_call_back(device *self, cudaHostFn_t function, void *data)
{
    const char *call = self->call;
    unsigned held = depth;
    depth = 0;
    function(data);
    depth = held;
    self->call = call;
}

void device_flush_output(device *self)
{
    fflush(self->kernel_output);
}

void device_finish(device *self, int status)
{
    if (self->has_ended)
        return;
    self->has_ended = true;
    errors_settle(self, status);
    device_flush_output(self);
    fflush(NULL);
    reporter_finish(self->findings);
}

void device_stop(device *self, int status)
{
    device_finish(self, status);
    _exit(status);
}

void device_refuse(device *self, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = text_vformat(format, arguments);
    va_end(arguments);
    finding *refusal = finding_new(FINDING_UNJUDGED, kind, NULL, "%s", message);
    free(message);

    ptx_position line = host_line();
    if (line.file)
        finding_at(refusal, line.file, line.line, "the run stops here");
    reporter_add(self->findings, (finding_key){.kind = kind, .first = line}, refusal);
    device_stop(self, EXIT_UNJUDGED);
}
