/* The table of handles, and each thread's failure. */
#include "tch/backend.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const AtBackend *backend;
    void *value;
    uint32_t generation;
    uint32_t next; /* in its scope, or among the free slots */
} Slot;

/* Shared by all threads: autograd runs a checkpointed block on a thread of its own. */
static struct {
    pthread_mutex_t mutex;
    Slot *slots; /* index 0 is NO_TENSOR */
    uint32_t size, first_free;
    int live;
} table = {PTHREAD_MUTEX_INITIALIZER};

static _Thread_local struct {
    bool pending, for_memory;
    char message[1024];
} failure;

void at_fail(bool for_memory, const char *format, ...)
{
    if (failure.pending)
        return;
    char message[sizeof failure.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    message[strcspn(message, "\n")] = '\0';
    memcpy(failure.message, message, sizeof message);
    failure.pending = true;
    failure.for_memory = for_memory;
}

bool at_failed(void)
{
    return failure.pending;
}

bool at_out_of_memory(void)
{
    return failure.pending && failure.for_memory;
}

const char *at_take_error(void)
{
    bool was_pending = failure.pending;
    failure.pending = false;
    return was_pending ? failure.message : NULL;
}

static void lock(void)
{
    pthread_mutex_lock(&table.mutex);
}

static void unlock(void)
{
    pthread_mutex_unlock(&table.mutex);
}

/* A child must not inherit the lock from a thread that it does not have. */
__attribute__((constructor)) static void prepare_for_fork(void)
{
    pthread_atfork(lock, unlock, unlock);
}

static void grow(void)
{
    uint32_t size = table.size ? 2 * table.size : 1024;
    Slot *slots = realloc(table.slots, size * sizeof *slots);
    if (!slots)
        return;
    for (uint32_t index = table.size; index < size; index++)
        slots[index] = (Slot){.next = (index + 1) % size};
    table.first_free = table.size ? table.size : 1;
    table.slots = slots;
    table.size = size;
}

Tensor at_handle_new(Scope *scope, const AtBackend *backend, void *value)
{
    Tensor tensor = NO_TENSOR;
    lock();
    if (table.first_free == 0)
        grow();
    if (table.first_free != 0) {
        Slot *slot = &table.slots[table.first_free];
        tensor = (Tensor){table.first_free, slot->generation};
        table.first_free = slot->next;
        *slot = (Slot){backend, value, slot->generation, scope->newest};
        scope->newest = tensor.index;
        table.live++;
    }
    unlock();
    if (!at_defined(tensor)) {
        backend->release(value);
        at_fail(true, "there is no memory for another tensor");
    }
    return tensor;
}

/* Empty for NO_TENSOR, and after a failure. */
static Slot find(Tensor tensor)
{
    if (at_failed() || !at_defined(tensor))
        return (Slot){0};
    lock();
    bool is_live =
        tensor.index < table.size && table.slots[tensor.index].generation == tensor.generation;
    Slot slot = is_live ? table.slots[tensor.index] : (Slot){0};
    unlock();
    if (!is_live)
        at_fail(false, "a tensor was used after its scope closed");
    return slot;
}

void *at_handle_value(Tensor tensor, const AtBackend *backend)
{
    Slot slot = find(tensor);
    if (slot.backend && slot.backend != backend)
        at_fail(false, "a tensor of one back end was given to the other");
    return slot.backend == backend ? slot.value : NULL;
}

static Slot find_defined(Tensor tensor)
{
    if (!at_defined(tensor))
        at_fail(false, "a tensor is missing");
    return find(tensor);
}

const AtBackend *at_handle_backend(Tensor tensor)
{
    return find_defined(tensor).backend;
}

void at_scope_close(Scope *scope)
{
    while (scope->newest) {
        lock();
        Slot closed = table.slots[scope->newest];
        table.slots[scope->newest] = (Slot){NULL, NULL, closed.generation + 1, table.first_free};
        table.first_free = scope->newest;
        table.live--;
        unlock();
        scope->newest = closed.next;
        closed.backend->release(closed.value);
    }
}

Tensor at_keep(Scope *scope, Tensor tensor)
{
    Slot slot = find(tensor);
    if (!slot.backend)
        return NO_TENSOR;
    slot.backend->retain(slot.value);
    return at_handle_new(scope, slot.backend, slot.value);
}

void at_assign(Tensor slot, Tensor value)
{
    Slot before = find_defined(slot), after = find_defined(value);
    if (!before.backend || !after.backend)
        return;
    after.backend->retain(after.value);
    lock();
    table.slots[slot.index].backend = after.backend;
    table.slots[slot.index].value = after.value;
    unlock();
    before.backend->release(before.value);
}

int at_live_handles(void)
{
    lock();
    int live = table.live;
    unlock();
    return live;
}
