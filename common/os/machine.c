#include "os/machine.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { FEW = 256 };

static const struct {
    int resource;
    char option;
    rlim_t unit;     // As bash counts it.
    rlim_t ordinary; // From here up it is not worth a mention.
    const char *subject;
} limits[] = {
    {RLIMIT_AS, 'v', 1024, RLIM_INFINITY, "address space"},
    {RLIMIT_DATA, 'd', 1024, RLIM_INFINITY, "memory for data"},
    {RLIMIT_FSIZE, 'f', 1024, RLIM_INFINITY, "the size of a file"},
    {RLIMIT_CPU, 't', 1, RLIM_INFINITY, "processor time"},
    {RLIMIT_NOFILE, 'n', 1, FEW, "the number of open files"},
    {RLIMIT_NPROC, 'u', 1, FEW, "the number of processes"},
};

static rlim_t limit_on(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

bool machine_fault(failure *why, const char *format, ...)
{
    g_autofree char *cause = TEXT_OF_ARGUMENTS(format);
    g_autoptr(GString) text = g_string_new(cause);
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        if (limit_on(limits[i].resource) < limits[i].ordinary)
            g_string_append_printf(text, "\n`ulimit -%c %ju` limits %s here.", limits[i].option,
                                   limit_on(limits[i].resource) / limits[i].unit,
                                   limits[i].subject);
    return fail(why, STATUS_UNJUDGED, "%s\nThis is no verdict on the program.", text->str);
}

bool machine_has_room(const char *folder, off_t bytes, failure *why)
{
    // Unlike a look at the free space, this also meets quotas, `ulimit -f` and a lack of inodes.
    g_autofree char *path = g_build_filename(folder, "pitfalls-XXXXXX", NULL);
    int file = mkostemp(path, O_CLOEXEC);
    int error = file < 0 ? errno : posix_fallocate(file, 0, bytes);
    if (file >= 0) {
        unlink(path);
        close(file);
    }
    // Its rights do not count, as the code under test may have changed them.
    return !(error == ENOSPC || error == EDQUOT || error == EFBIG || error == EIO) ||
           machine_fault(why, "cannot write in %s: %s", folder, strerror(error));
}

bool machine_allows(int resource, uint64_t least, const char *who, failure *why)
{
    return limit_on(resource) >= least || machine_fault(why, "%s cannot run within a limit.", who);
}

bool machine_spared(const char *who, int signal_number, failure *why)
{
    if (signal_number == SIGKILL)
        return machine_fault(why, "%s was killed, as happens when memory runs out.", who);
    if ((signal_number == SIGXFSZ && limit_on(RLIMIT_FSIZE) != RLIM_INFINITY) ||
        (signal_number == SIGXCPU && limit_on(RLIMIT_CPU) != RLIM_INFINITY))
        return machine_fault(why, "%s was stopped: %s", who, strsignal(signal_number));
    return true;
}
