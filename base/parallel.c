#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    int count;
    void (*task)(int index, void *context);
    void *context;
    atomic_int next;
} Loop;

static int threads;
static atomic_int busy; /* threads in a loop, less those that only wait for their helpers */
static _Thread_local bool is_busy;

static void forget_other_threads(void)
{
    busy = is_busy;
}

__attribute__((constructor)) static void start(void)
{
    threads = (int)g_get_num_processors();
    pthread_atfork(NULL, NULL, forget_other_threads);
}

void iq_set_threads(int count)
{
    threads = count;
}

int iq_threads(void)
{
    return threads;
}

static void set_busy(bool now)
{
    busy += now - is_busy;
    is_busy = now;
}

static bool claim_idle_core(void)
{
    for (int seen = busy; seen < threads;)
        if (atomic_compare_exchange_weak(&busy, &seen, seen + 1))
            return true;
    return false;
}

/* Gives its core back early if threads that have their own work came in meanwhile. */
static void *help(void *data)
{
    Loop *loop = data;
    is_busy = true;
    for (int index; busy <= threads && (index = loop->next++) < loop->count;)
        loop->task(index, loop->context);
    set_busy(false);
    return NULL;
}

static void recruit(Loop *loop, GArray *helpers)
{
    for (int left = loop->count - loop->next; left > 0 && claim_idle_core(); left--) {
        pthread_t helper;
        if (pthread_create(&helper, NULL, help, loop) != 0) {
            busy--;
            return;
        }
        g_array_append_val(helpers, helper);
    }
}

void iq_parallel_for(int count, void (*task)(int index, void *context), void *context)
{
    Loop loop = {count, task, context};
    g_autoptr(GArray) helpers = g_array_new(FALSE, FALSE, sizeof(pthread_t));
    bool was_busy = is_busy;
    set_busy(true);
    for (int index; (index = loop.next++) < count;) {
        recruit(&loop, helpers);
        task(index, context);
    }
    set_busy(was_busy && helpers->len == 0);
    for (guint i = 0; i < helpers->len; i++)
        pthread_join(g_array_index(helpers, pthread_t, i), NULL);
    set_busy(was_busy);
}
