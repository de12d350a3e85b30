#include "opencl/queue/exit_gate.h"

#include "opencl/queue/queue.h"

#include <stdatomic.h>

/* The wait is bounded, so that a kernel that never ends cannot keep the process alive. */
enum { PATIENCE_MILLISECONDS = 20000, MAX_REGISTRATIONS = 256 };

static mutex lock = MUTEX_INITIALIZER;
static list contexts = {&contexts, &contexts};
static atomic_bool closed;
static atomic_uint inside;
static atomic_uint registrations;

void exit_gate_enter(void) {
    inside++;
    if (closed) {
        inside--;
        for (;;) {
            thread_sleep_millisecond();
        }
    }
}

void exit_gate_leave(void) {
    inside--;
}

void exit_gate_close(void) {
    if (atomic_exchange(&closed, true)) {
        return;
    }
    int patience = PATIENCE_MILLISECONDS;
    for (; inside > 0 && patience > 0; patience--) {
        thread_sleep_millisecond();
    }
    mutex_lock(&lock);
    for (list *link = contexts.next; link != &contexts; link = link->next) {
        gatun_context *context = (gatun_context *)((char *)link - offsetof(context_state, link));
        if (mutex_lock_within(&context->lock, patience / 1000)) {
            for (; !queue_all_idle(context) && patience > 0; patience--) {
                thread_sleep_millisecond();
            }
        }
    }
    mutex_unlock(&lock);
}

void exit_gate_arm(void) {
    /* Handlers run newest first and cannot be removed. Drivers register theirs early on. */
    if (registrations < MAX_REGISTRATIONS) {
        registrations++;
        thread_call_at_exit(exit_gate_close);
    }
}

void exit_gate_watch(gatun_context *context) {
    mutex_lock(&lock);
    list_add(&contexts, &STATE(context)->link);
    mutex_unlock(&lock);
}

void exit_gate_forget(gatun_context *context) {
    mutex_lock(&lock);
    list_remove(&STATE(context)->link);
    mutex_unlock(&lock);
}
