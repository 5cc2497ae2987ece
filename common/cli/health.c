#include "cli/health.h"

#include "grade/sandbox.h"
#include "judge/diagnosis.h"
#include "os/files.h"
#include "toolchain/build_errors.h"
#include "toolchain/cache.h"

#include <sys/resource.h>

enum { PATIENCE_SECONDS = 120 };

static const char kernel_program[] =
    "__global__ void fill(int *out) { out[threadIdx.x] = 1; }\n"
    "int main() { int *out; cudaMalloc(&out, 8); fill<<<1, 3>>>(out); return cudaFree(out); }\n";

#define WELL(...) ((health){.detail = g_strdup_printf(__VA_ARGS__)})

static health unwell(char *detail, const char *remedy)
{
    return (health){detail, .remedy = g_strdup(remedy)};
}

/** A remedy that runs make with these words in the source folder. */
static health needs_make(examination *at, char *detail, const char *words)
{
    const char *data = at->home->data;
    char *remedy = at->home->default_workspace
                       ? g_strdup_printf("make -C '%s' %s && make -C '%s'", data, words, data)
                       : g_strdup_printf("make %s && make install  (in the source folder)", words);
    return (health){detail, .remedy = remedy};
}

/** Runs a command in the scratch folder. */
static bool attempt(const char *const *command, examination *at)
{
    g_auto(failure) why = {0};
    g_auto(process_result) result = {0};
    g_auto(process_request) request = {.arguments = g_strdupv((GStrv)command),
                                       .folder = at->scratch,
                                       .max_seconds = PATIENCE_SECONDS,
                                       .max_output = 1 << 20};
    // With BXFI_MAP, a Criterion program takes itself for another's worker.
    STRINGS_ADD(&request.environment, "ASAN_OPTIONS", "BXFI_MAP", "LC_ALL=C");
    bool started = process_run(&request, &result, &why);
    g_free(at->output);
    at->output = g_strdup(started ? result.output : why.message);
    return started && process_succeeded(&result);
}
#define ATTEMPT(at, ...) attempt((const char *[]){__VA_ARGS__, NULL}, at)

static char *write_source(examination *at, const char *name, const char *text)
{
    char *path = g_build_filename(at->scratch, name, NULL);
    file_write_text(path, text, NULL); // The compiler then reports a missing file.
    return path;
}

/** Compiles the check's program, and runs it. */
static bool build_and_run(examination *at)
{
    g_autofree char *source = write_source(at, "probe.c", at->check->program);
    g_autofree char *probe = g_build_filename(at->scratch, "probe", NULL);
    g_auto(GStrv) command = NULL;
    STRINGS_ADD(&command, at->home->cc, source, "-o", probe, at->check->option);
    for (char **folder = at->home->include_dirs; *folder; folder++)
        STRINGS_ADD(&command, "-isystem", *folder);
    for (char **folder = at->home->library_dirs; *folder; folder++)
        STRINGS_ADD(&command, "-L", *folder, "-Wl,--disable-new-dtags,-rpath", "-Xlinker", *folder);
    return attempt((const char *const *)command, at) && ATTEMPT(at, probe);
}

static health check_nvcc(examination *at)
{
    g_autofree char *release = g_strdup_printf("release %s,", at->home->cuda_version);
    if (!ATTEMPT(at, at->home->nvcc, "--version"))
        return needs_make(at, build_errors_first(at->output), "setup");
    if (!strstr(at->output, release))
        return needs_make(
            at, g_strdup_printf("%s is no longer CUDA %s", at->home->nvcc, at->home->cuda_version),
            "setup");
    return WELL("CUDA %s, %s", at->home->cuda_version, at->home->nvcc);
}

static health check_host_compiler(examination *at)
{
    g_autofree char *source = write_source(at, "probe.cu", kernel_program);
    if (ATTEMPT(at, at->home->nvcc, "-ccbin", at->home->cxx, "-arch=sm_80", "-c", source))
        return WELL("nvcc accepts %s", at->home->cxx);
    health found = needs_make(at, build_errors_first(at->output), "setup CXX=g++-12");
    g_autofree char *rebuild = found.remedy;
    found.remedy = g_strconcat("sudo apt-get install g++-12 && ", rebuild, NULL);
    return found;
}

static health check_library(examination *at)
{
    return build_and_run(at)
               ? WELL("compiles, links and runs")
               : needs_make(at, build_errors_first(at->output), "setup FETCH=libraries");
}

static bool is_limited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

static const char *sanitizer_remedy(const char *output)
{
    if (strstr(output, "cannot find") || strstr(output, "error while loading"))
        return "sudo apt-get install --reinstall \"libgcc-$(gcc -dumpversion)-dev\"";
    if (is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA))
        return "ulimit -v unlimited; ulimit -d unlimited";
    if (getenv("LD_PRELOAD"))
        return "unset LD_PRELOAD";
    // Older sanitizers cannot place their shadow memory under newer kernels' randomisation.
    return "sudo sysctl vm.mmap_rnd_bits=28  (or, without root: setarch -R \"$SHELL\")";
}

static health check_sanitizers(examination *at)
{
    build_and_run(at);
    return strstr(at->output, "stack-buffer-overflow") && strstr(at->output, "out of bounds")
               ? WELL("AddressSanitizer and UBSan catch an overrun")
               : unwell(build_errors_first(at->output), sanitizer_remedy(at->output));
}

static health check_simulator(examination *at)
{
    // A cache of its own, so that the program is really compiled today.
    g_autofree char *cache = g_build_filename(at->scratch, "cache", NULL);
    installation fresh = *at->home;
    fresh.cache = cache;
    g_autofree char *source = write_source(at, "probe.cu", kernel_program);
    g_auto(diagnosis_request) request = {.capture = true};
    STRINGS_ADD(&request.build.sources, source);
    g_auto(diagnosis) result = {0};
    g_auto(failure) why = {0};
    if (!diagnose(&fresh, &(catalogue){0}, &request, &result, &why))
        return needs_make(at, build_errors_first(why.message), "clean");
    if (result.verdict != VERDICT_FINDINGS)
        return needs_make(at, g_strdup("it misses a kernel's overrun"), "clean");
    return WELL("runs a kernel and finds its overrun");
}

static health check_cache(examination *at)
{
    failure why = {0};
    size_t sound = 0, damaged = 0;
    if (!cache_check(at->home, &sound, &damaged, &why))
        return unwell(why.message, "make room there, or export PITFALLS_CACHE=ANOTHER_FOLDER");
    if (damaged)
        return (health){g_strdup_printf("%zu of %zu files were damaged, and will be rebuilt",
                                        damaged, sound + damaged),
                        .is_mended = true};
    return WELL("%zu sound file%s in %s", sound, plural(sound), at->home->cache);
}

static health check_sandbox(examination *at)
{
    failure why = {0};
    if (sandbox_works(at->home, &why))
        return WELL("%s starts", at->home->bwrap);
    if (!at->home->bwrap || !file_exists(at->home->bwrap))
        return needs_make(at, why.message, "setup");
    if (file_exists("/proc/sys/kernel/apparmor_restrict_unprivileged_userns"))
        return unwell(why.message, "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0");
    return unwell(why.message, "sudo sysctl user.max_user_namespaces=10000  (in a container, "
                               "allow user namespaces, or use `pitfalls grade --no-sandbox`)");
}

health health_of_card(const card *gpu, const char *cuda_version)
{
    enum { OLDEST_FOR_12 = 50, OLDEST_FOR_13 = 75, BLACKWELL = 100 };
    long major = strtol(cuda_version, NULL, 10);
    int driver = gpu->driver_version;
    g_autofree char *facts =
        g_strdup_printf("%s (sm_%d), driver for CUDA %d.%d, toolkit %s", gpu->name, gpu->capability,
                        driver / 1000, driver % 1000 / 10, cuda_version);
    const char *fault = NULL;
    const char *remedy = "make setup NVCC=/usr/local/cuda-12/bin/nvcc && make  (with CUDA 12)";
    if (gpu->capability < OLDEST_FOR_12 || driver < 12000) {
        fault = driver < 12000 ? "the driver is too old" : "the card is too old";
        remedy = driver < 12000 ? "sudo ubuntu-drivers install  (or your system's newest driver)"
                                : "pitfalls test --device sim";
    } else if (major >= 13 && gpu->capability < OLDEST_FOR_13) {
        fault = "CUDA 13 no longer compiles for this card";
    } else if (driver / 1000 < major) {
        // A program built for the card itself runs on any driver of its major version.
        fault = "the driver is older than the toolkit";
    } else if (gpu->capability >= BLACKWELL && strverscmp(cuda_version, "12.8") < 0) {
        fault = "the toolkit is older than the card";
        remedy = driver >= 13000 ? "make setup FETCH=cuda && make"
                                 : "make setup NVCC=/usr/local/cuda-12.8/bin/nvcc && make";
    }
    return fault ? unwell(g_strdup_printf("%s: %s", fault, facts), remedy) : WELL("%s", facts);
}

static health check_card(examination *at)
{
    failure why = {0};
    card gpu;
    if (card_find(&gpu, &why))
        return health_of_card(&gpu, at->home->cuda_version);
    return unwell(why.message, "sudo ubuntu-drivers install  (if this machine has an NVIDIA card)");
}

const health_check health_checks[] = {
    {"nvcc", .run = check_nvcc},
    {"host compiler", check_host_compiler, .needs_the_others = true},
    {"Criterion", check_library, .option = "-lcriterion",
     .program = "#include <criterion/criterion.h>\nTest(probe, runs) { cr_assert(1); }\n"},
    {"jansson", check_library, .option = "-ljansson",
     .program = "#include <jansson.h>\nint main(void) { return !json_null(); }\n"},
    {"zstd", check_library, .option = "-lzstd",
     .program = "#include <zstd.h>\nint main(void) { return !ZSTD_versionNumber(); }\n"},
    {"sanitizers", check_sanitizers, .option = "-fsanitize=address,bounds",
     .program = "int main(int count, char **words) { int a[1] = {0}; return a[count]; }\n"},
    {"simulator", check_simulator, .needs_the_others = true},
    {"build cache", .run = check_cache},
    {"sandbox", check_sandbox, .only_for = "`pitfalls grade`"},
    {"GPU", check_card, .only_for = "--device gpu"},
    {0},
};

void health_clear(health *self)
{
    free(self->detail);
    free(self->remedy);
}
