#include "os/parallel.h"

#include "os/process.h"

#include <sched.h>

typedef struct jobs {
    parallel_step *work;
    parallel_step *report;
    void *context;
    size_t count;
    GMutex lock; // Guards the fields below, and the calls of `report`.
    size_t reported;
    bool *finished;
} jobs;

unsigned parallel_cores(void)
{
    // g_get_num_processors() ignores affinity before GLib 2.80.
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

/** A job is known by its entry in `finished`. */
static void run_job(void *entry, void *all)
{
    jobs *self = all;
    bool *finished = entry;
    if (process_interrupted())
        return;
    self->work(self->context, (size_t)(finished - self->finished));
    g_mutex_lock(&self->lock);
    *finished = true;
    for (; self->reported < self->count && self->finished[self->reported]; self->reported++)
        if (self->report)
            self->report(self->context, self->reported);
    g_mutex_unlock(&self->lock);
}

void parallel_for(size_t count, unsigned threads, parallel_step *work, parallel_step *report,
                  void *context)
{
    g_autofree bool *finished = g_new0(bool, count);
    jobs all = {work, report, context, count, .finished = finished};
    int wanted = (int)MIN(threads, count);
    g_autoptr(GError) no_threads = NULL;
    GThreadPool *pool =
        wanted > 1 ? g_thread_pool_new(run_job, &all, wanted, TRUE, &no_threads) : NULL;
    for (size_t i = 0; i < count; i++)
        if (pool && !no_threads)
            g_thread_pool_push(pool, &finished[i], NULL);
        else
            run_job(&finished[i], &all);
    if (pool)
        g_thread_pool_free(pool, FALSE, TRUE);
}
