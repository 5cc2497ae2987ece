#include "kernels/support.h"

#include "base/source.h"

#include <sanitizer/lsan_interface.h>
#include <sys/stat.h>

enum { COUNT = 4096 };

char *read_file(const char *path, size_t *size)
{
    struct stat status;
    FILE *in = fopen(path, "re");
    cr_assert(in && fstat(fileno(in), &status) == 0, "cannot read %s", path);
    char *bytes = allocate((size_t)status.st_size + 1, 1);
    size_t length = fread(bytes, 1, (size_t)status.st_size, in);
    fclose(in);
    if (size)
        *size = length;
    return bytes;
}

static void add_line(scenario_file *self, const char *line, unsigned number)
{
    scenario next = {0};
    char shape[32];
    if (strncmp(line, "SCENARIO(", strlen("SCENARIO(")) == 0) {
        cr_assert_eq(sscanf(line, "SCENARIO(%63[^,], \"%63[^\"]\", %31[^)]", next.name,
                            next.expected, shape),
                     3, "cannot read %s", line);
        char *comma = NULL;
        next.blocks = (uint32_t)strtoul(shape, &comma, 10);
        next.threads = (uint32_t)strtoul(comma + 1, NULL, 10);
        APPEND(self->items, self->count, next);
    }
    if (self->count && strstr(line, "// <- here"))
        self->items[self->count - 1].marked_line = number;
}

scenario_file scenario_file_read(const char *name, const char *build)
{
    scenario_file self = {
        .ptx = read_file(phrase_of("build/tests/scenarios/%s-%s.ptx", name, build).text, NULL),
        .library_folders = read_file("build/tests/scenarios/library-folders", NULL),
    };
    source_file source = source_read(phrase_of("tests/kernels/scenarios/%s.cu", name).text);
    for (unsigned i = 0; i < source.count; i++)
        add_line(&self, source.lines[i], i + 1);
    source_free(&source);
    cr_assert_gt(self.count, 0, "%s.cu has no scenarios", name);
    return self;
}

void scenario_file_clear(scenario_file *self)
{
    free(self->ptx);
    free(self->library_folders);
    free(self->items);
}

const scenario *scenario_named(const scenario_file *file, const char *name)
{
    size_t i = 0;
    while (i < file->count && strcmp(file->items[i].name, name) != 0)
        i++;
    cr_assert_lt(i, file->count, "there is no scenario %s", name);
    return &file->items[i];
}

device *device_with(const scenario_file *file, device_options options)
{
    options.library_folders = file->library_folders;
    device *gpu = device_create(&options);
    const ptx_module *module = NULL;
    device_status status = device_load(gpu, file->ptx, strlen(file->ptx), &module);
    cr_assert_eq(status, DEVICE_OK, "%s", device_last_error(gpu)->cause);
    return gpu;
}

device_status scenario_run(device *gpu, const scenario *chosen)
{
    int numbers[COUNT];
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i;
    void *arrays[3];
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        cr_assert_eq(device_allocate(gpu, REGION_DEVICE, sizeof numbers, &arrays[i]), DEVICE_OK);
    cr_assert_eq(device_copy(gpu, arrays[0], numbers, sizeof numbers), DEVICE_OK);
    cr_assert_eq(device_fill(gpu, arrays[1], 0, sizeof numbers), DEVICE_OK);

    kernel_launch job = {
        .function = device_find_function(gpu, NULL, chosen->name),
        .grid = {chosen->blocks, 1, 1},
        .block = {chosen->threads, 1, 1},
        .is_cooperative = strstr(chosen->name, "cooperative") != NULL,
    };
    cr_assert_not_null(job.function, "the PTX has no kernel %s", chosen->name);
    void *arguments[] = {&arrays[0], &arrays[1], &arrays[2]};
    device_status status = device_launch(gpu, DEFAULT_STREAM, job, arguments, (ptx_position){0});
    status = status ? status : device_wait(gpu);
    for (size_t i = 0; i < COUNT_OF(arrays) && !status; i++)
        status = device_free(gpu, arrays[i], false);
    return status;
}

const finding_list *findings_of(const device *gpu)
{
    return reporter_findings(device_reporter(gpu));
}

void crash_on_a_leak(void)
{
    if (__lsan_do_recoverable_leak_check())
        abort();
}
