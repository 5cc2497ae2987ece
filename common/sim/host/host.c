#include "sim/host/host.h"

#include "sim/host/access.h"
#include "sim/host/crashes.h"
#include "sim/host/leaks.h"
#include "sim/host/lines.h"
#include "sim/host/objects.h"
#include "sim/host/sanitizers.h"
#include "sim/host/source_names.h"

static void start(device *gpu, host_crash_handler *end)
{
    host_lines_start(device_libraries(gpu), device_options_of(gpu)->moved_folders);
    sanitizers_listen(gpu);
    crashes_listen(gpu, end);
    leaks_listen(gpu);
}

static phrase describe(device *gpu, uint64_t address)
{
    return host_object_at(gpu, address).description;
}

const host_hooks host_checks = {
    .start = start,
    .line = host_line_from,
    .created_name = source_created_name,
    .describe = describe,
    .valid_bytes = host_valid_bytes,
    .watch = host_watch,
    .guard = host_guard,
    .add_stand_in = host_add_stand_in,
    .stand_in_at = host_stand_in_at,
    .report_stray = host_report_stray,
    .report_second_free = host_report_second_free,
    .report_leaks = leaks_report,
    .excuse_leaks = leaks_excuse,
};
