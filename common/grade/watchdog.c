#include "grade/watchdog.h"

#include "base/text.h"
#include "os/process.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 20000, MAX_FILE_BYTES = 256 << 20, MAX_OPEN_FILES = 256 };

/** The fields of /proc/PID/stat, numbered as in proc(5). */
enum { PARENT = 4, USER_TICKS = 14, CHILD_SYSTEM_TICKS = 17, THREADS = 20, RESIDENT_PAGES = 24 };

typedef struct process_facts {
    pid_t id, parent;
    bool ours, dead;
    uint64_t ticks, threads, pages;
} process_facts;

typedef struct census {
    process_facts *items;
    size_t count;
} census;

static bool read_facts(pid_t id, process_facts *facts)
{
    char line[1024];
    snprintf(line, sizeof line, "/proc/%d/stat", id);
    FILE *file = fopen(line, "re");
    if (!file)
        return false;
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    fclose(file);

    // A process chooses its own name, brackets and all, so the fields follow the last bracket.
    char *cursor = strrchr(line, ')');
    if (!cursor || strlen(cursor) < 4)
        return false;
    *facts = (process_facts){.id = id, .ours = id == getpid(), .dead = cursor[2] == 'Z'};
    cursor += 3;
    for (int field = PARENT; field <= RESIDENT_PAGES; field++) {
        uint64_t value = strtoull(cursor, &cursor, 10);
        if (field == PARENT)
            facts->parent = (pid_t)value;
        else if (field >= USER_TICKS && field <= CHILD_SYSTEM_TICKS)
            facts->ticks += value;
        else if (field == THREADS)
            facts->threads = value;
        else if (field == RESIDENT_PAGES)
            facts->pages = value;
    }
    return true;
}

static int by_id(const void *left, const void *right)
{
    return ((const process_facts *)left)->id - ((const process_facts *)right)->id;
}

static void mark_descendants(census *all)
{
    qsort(all->items, all->count, sizeof *all->items, by_id);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < all->count; i++) {
            process_facts key = {.id = all->items[i].parent};
            const process_facts *parent = bsearch(&key, all->items, all->count, sizeof key, by_id);
            if (!all->items[i].ours && parent && parent->ours)
                all->items[i].ours = grew = true;
        }
    }
}

static census take_census(void)
{
    census all = {0};
    DIR *folder = opendir("/proc");
    if (!folder)
        return all;
    for (const struct dirent *item; (item = readdir(folder));) {
        process_facts facts;
        pid_t id = (pid_t)strtol(item->d_name, NULL, 10);
        if (id > 0 && read_facts(id, &facts))
            APPEND(all.items, all.count, facts);
    }
    closedir(folder);
    if (all.items)
        mark_descendants(&all);
    return all;
}

/** Whether any descendant was alive. */
static bool kill_descendants(void)
{
    // In a sandbox we are process 1, and this reaches all the others before any can fork again.
    if (getpid() == 1)
        kill(-1, SIGKILL);
    census all = take_census();
    bool any = false;
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].ours && all.items[i].id != getpid())
            any |= kill(all.items[i].id, SIGKILL) == 0 && !all.items[i].dead;
    free(all.items);
    return any;
}

static uint64_t bytes_in_files(const char *mount)
{
    enum { BYTES_PER_INODE = 1024 };
    struct statvfs facts;
    if (statvfs(mount, &facts) != 0)
        return 0;
    return (facts.f_blocks - facts.f_bfree) * facts.f_frsize +
           (facts.f_files - facts.f_ffree) * BYTES_PER_INODE;
}

static char *find_breach(watchdog *self, double elapsed)
{
    process_facts sum = {0};
    census all = take_census();
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i].ours) {
            sum.ticks += all.items[i].ticks;
            sum.threads += all.items[i].threads;
            sum.pages += all.items[i].pages;
        }
    }
    free(all.items);

    uint64_t bytes = sum.pages * (uint64_t)sysconf(_SC_PAGESIZE);
    if (self->counts_files)
        bytes += bytes_in_files("/tmp") + bytes_in_files("/dev");
    if (bytes > self->peak_bytes)
        self->peak_bytes = bytes;

    const job_limits *limits = &self->limits;
    if (sum.threads > limits->processes)
        return text_format("it started more than %ju processes and threads", limits->processes);
    if (bytes > limits->memory)
        return text_format("it used more than %ju MiB of memory", limits->memory >> 20);
    if (sum.ticks / (uint64_t)sysconf(_SC_CLK_TCK) >= limits->seconds)
        return text_format("it used more than %ju s of processor time", limits->seconds);
    if (elapsed > (double)limits->seconds * WATCHDOG_PATIENCE)
        return text_format("it had not ended after %.0f s", elapsed);
    return NULL;
}

static void *watch(void *context)
{
    watchdog *self = context;
    double start = process_clock();
    while (!self->stopping) {
        if (!self->breach)
            self->breach = find_breach(self, process_clock() - start);
        if (self->breach)
            kill_descendants();
        usleep(POLL_MICROSECONDS);
    }
    return NULL;
}

static void lower_limit(int resource, rlim_t value)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && value < limit.rlim_max)
        setrlimit(resource, &(struct rlimit){value, value});
}

bool watchdog_start(watchdog *self, failure *why)
{
    // Orphans become our children, so that none escapes the count.
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || access("/proc/self/stat", R_OK) != 0)
        return fail(why, STATUS_UNJUDGED, "processes cannot be watched without /proc");

    // The kernel's own limits bound what can happen between two looks. Its count of processes
    // may take in all of this user's, so those that exist and those of other jobs are allowed for.
    struct sysinfo machine = {0};
    sysinfo(&machine);
    lower_limit(RLIMIT_NPROC, machine.procs + 16 * self->limits.processes);
    lower_limit(RLIMIT_FSIZE, MAX_FILE_BYTES);
    lower_limit(RLIMIT_NOFILE, MAX_OPEN_FILES);
    lower_limit(RLIMIT_CORE, 0);

    int error = pthread_create(&self->thread, NULL, watch, self);
    return !error || fail(why, STATUS_UNJUDGED, "cannot start a thread: %s", strerror(error));
}

void watchdog_stop(watchdog *self)
{
    self->stopping = true;
    pthread_join(self->thread, NULL);
    while (kill_descendants())
        usleep(POLL_MICROSECONDS);
}
