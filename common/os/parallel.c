#include "os/parallel.h"

#include "base/text.h"
#include "os/process.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

typedef struct pool {
    parallel_step *work;
    parallel_step *report;
    void *context;
    size_t count;
    pthread_mutex_t lock; // Guards the fields below, and the calls of `report`.
    size_t started;
    size_t reported;
    bool *finished;
} pool;

unsigned parallel_cores(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

static void *serve(void *argument)
{
    pool *self = argument;
    pthread_mutex_lock(&self->lock);
    while (self->started < self->count && !process_interrupted()) {
        size_t index = self->started++;
        pthread_mutex_unlock(&self->lock);
        self->work(self->context, index);
        pthread_mutex_lock(&self->lock);
        self->finished[index] = true;
        for (; self->reported < self->count && self->finished[self->reported]; self->reported++)
            if (self->report)
                self->report(self->context, self->reported);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

void parallel_for(size_t count, unsigned threads, parallel_step *work, parallel_step *report,
                  void *context)
{
    pool jobs = {.work = work, .report = report, .context = context, .count = count};
    jobs.finished = allocate(count, sizeof(bool));
    pthread_mutex_init(&jobs.lock, NULL);

    // This thread is one of the workers, so the jobs get done even if no other can start.
    size_t wanted = threads < count ? threads : count;
    pthread_t *others = allocate(wanted, sizeof(pthread_t));
    size_t running = 0;
    while (running + 1 < wanted && pthread_create(&others[running], NULL, serve, &jobs) == 0)
        running++;
    serve(&jobs);
    while (running > 0)
        pthread_join(others[--running], NULL);

    pthread_mutex_destroy(&jobs.lock);
    free(others);
    free(jobs.finished);
}
