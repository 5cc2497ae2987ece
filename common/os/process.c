#include "os/process.h"

#include "base/text.h"
#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

enum { CHANNELS = 2, CHUNK = 16384, TICK_MS = 50, CANNOT_EXECUTE = 127 };
/** A run is slow after so many seconds, and idle if it has a processor for less than this part. */
enum { SLOW_SECONDS = 5, IDLE_PART = 10 };

/** One of a child's outputs. */
typedef struct channel {
    int ours; // -1 once it is closed, or if the other channel serves for both.
    int theirs;
    FILE *sink;
} channel;

typedef struct child {
    const process_request *request;
    pid_t pid;
    bool own_group;
    channel channels[CHANNELS];
    uint64_t printed;
    double started;
} child;

static atomic_int interruption;

static void note_interruption(int number)
{
    interruption = number;
}

void process_catch_interrupts(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        // nohup and background jobs ignore some of these on purpose.
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = note_interruption}, NULL);
    }
}

int process_interrupted(void)
{
    return interruption;
}

void process_honour_interrupt(void)
{
    if (!interruption)
        return;
    fflush(NULL);
    signal(interruption, SIG_DFL);
    raise(interruption);
}

double process_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool is_program(const char *path)
{
    return file_exists(path) && access(path, X_OK) == 0;
}

char *process_find(const char *program)
{
    if (strchr(program, '/'))
        return is_program(program) ? g_strdup(program) : NULL;
    const char *path = getenv("PATH");
    GStrv folders = NULL;
    strings_split(&folders, path ? path : "/usr/bin:/bin", ":");
    char *found = NULL;
    for (size_t i = 0; i < strings_count(folders) && !found; i++) {
        char *candidate = path_join(folders[i], program);
        found = is_program(candidate) ? g_strdup(candidate) : NULL;
        free(candidate);
    }
    strings_clear(&folders);
    return found;
}

static bool names_variable(const char *const *settings, const char *setting)
{
    size_t length = strcspn(setting, "=");
    for (; settings && *settings; settings++)
        if (strcspn(*settings, "=") == length && strncmp(*settings, setting, length) == 0)
            return true;
    return false;
}

/** Our environment with `changes` made. Of two changes to one variable, the later wins. */
static GStrv changed_environment(const GStrv *changes)
{
    const char *const *settings = (const char *const *)*changes;
    GStrv result = NULL;
    for (char **inherited = environ; *inherited; inherited++)
        if (!names_variable(settings, *inherited))
            STRINGS_ADD(&result, *inherited);
    for (size_t i = 0; i < strings_count(*changes); i++)
        if (strchr(settings[i], '=') && !names_variable(settings + i + 1, settings[i]))
            STRINGS_ADD(&result, settings[i]);
    return result;
}

static bool open_pipe(channel *self)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    self->ours = ends[0];
    self->theirs = ends[1];
    return true;
}

/** A program holds back its lines and prompts unless its output is a terminal too. */
static bool open_terminal(channel *self)
{
    char name[64];
    struct termios mode;
    self->ours = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (self->ours < 0)
        return open_pipe(self);
    if (unlockpt(self->ours) != 0 || ptsname_r(self->ours, name, sizeof name) != 0)
        return false;
    self->theirs = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (self->theirs < 0 || tcgetattr(self->theirs, &mode) != 0)
        return false;
    cfmakeraw(&mode);
    return tcsetattr(self->theirs, TCSANOW, &mode) == 0;
}

static bool open_channels(child *self)
{
    process_streams streams = self->request->streams;
    bool on_terminal = streams == STREAMS_SHARED && isatty(STDOUT_FILENO);
    bool merged = streams == STREAMS_MERGED || (on_terminal && isatty(STDERR_FILENO));
    return (on_terminal ? open_terminal(&self->channels[0]) : open_pipe(&self->channels[0])) &&
           (merged || open_pipe(&self->channels[1]));
}

static void close_end(int *end)
{
    if (*end >= 0)
        close(*end);
    *end = -1;
}

/** Runs in the new process, where another thread may have held a lock: system calls only. */
static _Noreturn void become(const child *self, const char *program, char **arguments,
                             char **environment)
{
    const channel *last = &self->channels[self->channels[1].theirs >= 0];
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (self->request->fixed_addresses)
        personality(ADDR_NO_RANDOMIZE);
    if (self->own_group)
        setpgid(0, 0);
    if (self->request->streams != STREAMS_SHARED)
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(self->channels[0].theirs, STDOUT_FILENO);
    dup2(last->theirs, STDERR_FILENO);
    if (!self->request->folder || chdir(self->request->folder) == 0)
        execve(program, arguments, environment);
    static const char complaint[] = "pitfalls: the program could not be executed\n";
    (void)!write(STDERR_FILENO, complaint, sizeof complaint - 1);
    _exit(CANNOT_EXECUTE);
}

static bool start(child *self, failure *why)
{
    char **arguments = self->request->arguments;
    GStrv environment = changed_environment(&self->request->environment);
    char *program = process_find(arguments[0]);

    self->pid = program && open_channels(self) ? fork() : -1;
    if (self->pid == 0)
        become(self, program, arguments, environment);
    if (self->pid < 0)
        fail(why, STATUS_UNJUDGED, "cannot start %s: %s", arguments[0],
             program ? strerror(errno) : "there is no such program");
    for (size_t i = 0; i < CHANNELS; i++)
        close_end(&self->channels[i].theirs);
    free(program);
    strings_clear(&environment);
    return self->pid > 0;
}

static bool printed_too_much(const child *self)
{
    return self->request->max_output && self->printed > self->request->max_output;
}

static void relay(child *self, channel *from)
{
    char chunk[CHUNK];
    ssize_t count = read(from->ours, chunk, sizeof chunk);
    if (count <= 0) {
        if (count == 0 || errno != EINTR)
            close_end(&from->ours);
        return;
    }
    size_t kept = printed_too_much(self) ? 0 : (size_t)count;
    self->printed += kept;
    if (kept && printed_too_much(self))
        kept -= self->printed - self->request->max_output;
    fwrite(chunk, 1, kept, from->sink);
    fflush(from->sink);
}

/** Waits for output and passes it on. False if none came. */
static bool relay_ready(child *self, int timeout_ms)
{
    struct pollfd watched[CHANNELS];
    for (size_t i = 0; i < CHANNELS; i++)
        watched[i] = (struct pollfd){.fd = self->channels[i].ours, .events = POLLIN};
    if (poll(watched, CHANNELS, timeout_ms) <= 0)
        return false;
    for (size_t i = 0; i < CHANNELS; i++)
        if (watched[i].revents)
            relay(self, &self->channels[i]);
    return true;
}

static uint64_t resident_bytes(pid_t pid)
{
    char path[32];
    char line[128] = "";
    snprintf(path, sizeof path, "/proc/%d/statm", pid);
    FILE *in = fopen(path, "re");
    if (!in)
        return 0;
    const char *second_field = fgets(line, sizeof line, in) ? strchr(line, ' ') : NULL;
    fclose(in);
    return second_field ? strtoul(second_field, NULL, 10) * (uint64_t)getpagesize() : 0;
}

/** Leaves the child unreaped, so that its number still names its group. */
static bool has_ended(pid_t pid)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static double processor_seconds(pid_t pid)
{
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

bool process_is_overdue(double limit, double elapsed, double processor)
{
    return limit > 0 && elapsed > limit && (processor >= limit || processor < elapsed / IDLE_PART);
}

/** Relays output until the child ends or must be ended, and says which limit it met, if any. */
static process_ending supervise(child *self)
{
    const process_request *request = self->request;
    bool is_slow = false;
    for (int idle_ms = 1; !interruption && !has_ended(self->pid);) {
        double elapsed = process_clock() - self->started;
        if (!is_slow && elapsed > SLOW_SECONDS && request->on_slow)
            request->on_slow();
        is_slow = elapsed > SLOW_SECONDS;
        if (printed_too_much(self))
            return PROCESS_OUT_OF_OUTPUT;
        if (process_is_overdue(request->max_seconds, elapsed, processor_seconds(self->pid)))
            return PROCESS_OUT_OF_TIME;
        if (request->max_resident && resident_bytes(self->pid) > request->max_resident)
            return PROCESS_OUT_OF_MEMORY;
        // Its outputs close just before it ends, so look again soon after any activity.
        idle_ms = relay_ready(self, idle_ms) ? 1 : idle_ms + (idle_ms < TICK_MS);
    }
    return PROCESS_EXITED;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void finish(child *self, process_result *result)
{
    kill(self->pid, SIGKILL);
    if (self->own_group)
        kill(-self->pid, SIGKILL);
    int status = 0;
    struct rusage usage = {0};
    while (wait4(self->pid, &status, 0, &usage) < 0 && errno == EINTR)
        continue;
    result->seconds = process_clock() - self->started;
    result->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    result->peak_bytes = (uint64_t)usage.ru_maxrss * 1024;
    result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);

    while (!interruption && !printed_too_much(self) && relay_ready(self, 0))
        continue;
    if (result->ending == PROCESS_EXITED && printed_too_much(self))
        result->ending = PROCESS_OUT_OF_OUTPUT;
    else if (result->ending == PROCESS_EXITED && WIFSIGNALED(status))
        result->ending = PROCESS_SIGNALLED;
}

bool process_run(const process_request *request, process_result *result, failure *why)
{
    *result = (process_result){0};
    size_t sizes[CHANNELS];
    FILE *kept[CHANNELS] = {text_stream(&result->output, &sizes[0]),
                            text_stream(&result->errors, &sizes[1])};
    bool shared = request->streams == STREAMS_SHARED;
    child self = {
        .request = request,
        // Only the terminal's foreground group may read from it.
        .own_group = !(shared && isatty(STDIN_FILENO)),
        .channels = {{-1, -1, shared ? stdout : kept[0]}, {-1, -1, shared ? stderr : kept[1]}},
        .started = process_clock(),
    };

    bool started = !interruption && start(&self, why);
    if (started) {
        result->ending = supervise(&self);
        finish(&self, result);
    }
    for (size_t i = 0; i < CHANNELS; i++) {
        close_end(&self.channels[i].ours);
        fclose(kept[i]);
    }
    if (started && !interruption)
        return true;
    process_result_clear(result);
    return fail(why, STATUS_UNJUDGED, "interrupted");
}

bool process_succeeded(const process_result *result)
{
    return result->ending == PROCESS_EXITED && result->code == 0;
}

void process_request_clear(process_request *request)
{
    strings_clear(&request->arguments);
    strings_clear(&request->environment);
}

void process_result_clear(process_result *result)
{
    free(result->output);
    free(result->errors);
    *result = (process_result){0};
}
