#include "judge/diagnosis.h"

#include "base/prose.h"
#include "base/text.h"
#include "judge/sanitizer_log.h"
#include "os/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { REPORT_VERSION = 1, SIGNAL_BASE = 128 };

const run_limits program_limits = {
    .seconds = 120,
    .instructions = 1 << 30,
    .memory = (uint64_t)16 << 30,
    .host_memory = (uint64_t)8 << 30,
    .output = 16 << 20,
};

static const struct {
    const char *name;
    exit_status status;
} verdicts[] = {
    [VERDICT_CLEAN] = {"clean", STATUS_OK},
    [VERDICT_FINDINGS] = {"findings", STATUS_FAILED},
    [VERDICT_FAILED] = {"failed", STATUS_FAILED},
    [VERDICT_COMPILE_ERROR] = {"compile-error", STATUS_USAGE},
    [VERDICT_UNJUDGED] = {"unjudged", STATUS_UNJUDGED},
};

run_limits run_limits_or(run_limits limits, run_limits defaults)
{
    return (run_limits){
        .seconds = limits.seconds ? limits.seconds : defaults.seconds,
        .instructions = limits.instructions ? limits.instructions : defaults.instructions,
        .memory = limits.memory ? limits.memory : defaults.memory,
        .host_memory = limits.host_memory ? limits.host_memory : defaults.host_memory,
        .output = limits.output ? limits.output : defaults.output,
    };
}

void run_limits_apply(const installation *home, const run_limits *limits, process_request *process)
{
    STRINGS_ADD(&process->environment, "ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS");
    strings_format(&process->environment, "PITFALLS_MAX_INSTRUCTIONS=%" PRIu64,
                   limits->instructions);
    strings_format(&process->environment, "PITFALLS_MAX_MEMORY=%" PRIu64, limits->memory);
    strings_format(&process->environment, "PITFALLS_LIBRARY_FOLDERS=%s", home->library_folders);
    // For repeatable runs, and because some kernels scatter addresses too widely for ASan.
    process->fixed_addresses = true;
}

finding *run_limit_finding(process_ending ending, const run_limits *limits)
{
    bool time = ending == PROCESS_OUT_OF_TIME;
    bool output = ending == PROCESS_OUT_OF_OUTPUT;
    if (!time && !output && ending != PROCESS_OUT_OF_MEMORY)
        return NULL;
    uint64_t limit = time ? limits->seconds : output ? limits->output : limits->host_memory;
    finding *item =
        finding_new(FINDING_UNJUDGED, "limit", NULL, "stopped at the %s limit of %s %s%s",
                    time     ? "time"
                    : output ? "output"
                             : "host memory",
                    prose_count(limit).text, time ? "second" : "byte", plural(limit));
    finding_explain(item, "Look for a loop that never ends, or raise the limit with --max-%s.",
                    time     ? "seconds"
                    : output ? "output"
                             : "host-memory");
    return item;
}

static char *find_compute_sanitizer(const installation *home)
{
    char *folder = path_folder(home->nvcc);
    char *beside = path_join(folder, "compute-sanitizer");
    char *found = process_find(beside);
    free(beside);
    free(folder);
    return found ? found : process_find("compute-sanitizer");
}

static void read_findings(diagnosis *result, const char *report)
{
    if (!result->gpu_sanitized) {
        finding_list_read(&result->findings, report);
        return;
    }
    char *log = file_read(report, NULL, NULL);
    sanitizer_log_read(&result->findings, log ? log : "");
    free(log);
}

static bool run_program(const installation *home, const diagnosis_request *request,
                        const char *executable, const char *report, diagnosis *result, failure *why)
{
    run_limits limits = run_limits_or(request->limits, program_limits);
    process_request process = {.streams = request->capture ? STREAMS_SEPARATE : STREAMS_SHARED,
                               .max_seconds = (double)limits.seconds,
                               .max_output = limits.output,
                               .max_resident = limits.host_memory,
                               .on_slow = request->on_slow};
    bool on_gpu = request->build.target.device == DEVICE_GPU;
    char *sanitizer = on_gpu && request->sanitize_gpu ? find_compute_sanitizer(home) : NULL;
    if (sanitizer)
        STRINGS_ADD(&process.arguments, sanitizer, "--tool", "memcheck", "--log-file", report);
    STRINGS_ADD(&process.arguments, executable);
    strings_extend(&process.arguments, &request->arguments);
    if (!on_gpu)
        run_limits_apply(home, &limits, &process);
    strings_format(&process.environment, "PITFALLS_REPORT=%s", report);
    strings_extend(&process.environment, &request->environment);

    result->gpu_sanitized = sanitizer != NULL;
    result->ran = process_run(&process, &result->run, why);
    read_findings(result, report);
    finding *limit = run_limit_finding(result->run.ending, &limits);
    if (limit)
        finding_list_add(&result->findings, limit);
    process_request_clear(&process);
    free(sanitizer);
    return result->ran;
}

static bool run_in_scratch(const installation *home, const diagnosis_request *request,
                           const char *executable, diagnosis *result, failure *why)
{
    char *folder = folder_make_scratch(home->scratch, why);
    if (!folder)
        return false;
    char *report = path_join(folder, "report");
    bool ran = run_program(home, request, executable, report, result, why);
    folder_remove(folder);
    free(report);
    free(folder);
    return ran;
}

/** Names a location's file as the user did. */
static void rename_as_given(finding_location *at, const GStrv *sources)
{
    char *real = at->file ? realpath(at->file, NULL) : NULL;
    for (size_t i = 0; real && i < strings_count(*sources); i++) {
        char *source = realpath((*sources)[i], NULL);
        if (source && strcmp(source, real) == 0) {
            free(at->file);
            at->file = g_strdup((*sources)[i]);
        }
        free(source);
    }
    free(real);
}

static verdict judge(const diagnosis *self)
{
    if (finding_list_count(&self->findings, FINDING_ERROR))
        return VERDICT_FINDINGS;
    if (finding_list_count(&self->findings, FINDING_UNJUDGED))
        return VERDICT_UNJUDGED;
    if (!self->ran)
        return VERDICT_COMPILE_ERROR;
    return process_succeeded(&self->run) ? VERDICT_CLEAN : VERDICT_FAILED;
}

bool diagnose(const installation *home, const catalogue *chapters, const diagnosis_request *request,
              diagnosis *result, failure *why)
{
    *result = (diagnosis){0};
    build_result built;
    if (!toolchain_build(home, &request->build, &built, why))
        return false;
    if (request->on_built)
        request->on_built(&built);
    result->build_messages = g_strdup(built.messages);
    result->findings = built.refusals;
    built.refusals = (finding_list){0};
    bool tried = !built.executable || run_in_scratch(home, request, built.executable, result, why);
    build_result_clear(&built);

    for (size_t i = 0; i < result->findings.count; i++)
        for (size_t j = 0; j < result->findings.items[i]->location_count; j++)
            rename_as_given(&result->findings.items[i]->locations[j], &request->build.sources);
    catalogue_link(chapters, &result->findings);
    result->verdict = judge(result);
    if (!tried)
        diagnosis_clear(result);
    return tried;
}

exit_status verdict_status(verdict self)
{
    return verdicts[self].status;
}

int diagnosis_program_exit(const diagnosis *self)
{
    return self->run.code + (self->run.ending == PROCESS_SIGNALLED ? SIGNAL_BASE : 0);
}

json_t *diagnosis_to_json(const diagnosis *self)
{
    json_t *findings = json_array();
    for (size_t i = 0; i < self->findings.count; i++)
        json_array_append_new(findings, finding_to_json(self->findings.items[i]));
    bool ended_by_itself =
        self->ran && (self->run.ending == PROCESS_EXITED || self->run.ending == PROCESS_SIGNALLED);
    char *messages = prose_printable(self->build_messages ? self->build_messages : "");
    json_t *report = json_pack(
        "{si ss so so ss}", "version", REPORT_VERSION, "status", verdicts[self->verdict].name,
        "program_exit", ended_by_itself ? json_integer(diagnosis_program_exit(self)) : json_null(),
        "findings", findings, "build_messages", messages);
    free(messages);
    return report;
}

void diagnosis_request_clear(diagnosis_request *request)
{
    build_request_clear(&request->build);
    strings_clear(&request->arguments);
    strings_clear(&request->environment);
}

void diagnosis_clear(diagnosis *self)
{
    finding_list_clear(&self->findings);
    free(self->build_messages);
    process_result_clear(&self->run);
    *self = (diagnosis){0};
}
