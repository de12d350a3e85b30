#include "exit_gate.h"

#include "context.h"
#include "os/exit_handlers.h"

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

static bool is_idle(gatun_context *context) {
    bool idle = true;
    for (queue_id id = 0; id < QUEUE_COUNT; id++) {
        idle &= !queue_is_pending(context, id, context->queues[id].submitted);
    }
    return idle;
}

static void close_gate(void) {
    if (atomic_exchange(&closed, true)) {
        return;
    }
    int patience = PATIENCE_MILLISECONDS;
    for (; inside > 0 && patience > 0; patience--) {
        thread_sleep_millisecond();
    }
    mutex_lock(&lock);
    for (list *link = contexts.next; link != &contexts; link = link->next) {
        gatun_context *context = (gatun_context *)link;
        if (mutex_lock_within(&context->lock, patience / 1000)) {
            for (; !is_idle(context) && patience > 0; patience--) {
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
        exit_handler_add(close_gate);
    }
}

void exit_gate_precede(void *driver) {
    exit_handler_keep_first(driver, close_gate);
}

void exit_gate_watch(gatun_context *context) {
    mutex_lock(&lock);
    list_add(&contexts, &context->link);
    mutex_unlock(&lock);
}

void exit_gate_forget(gatun_context *context) {
    mutex_lock(&lock);
    list_remove(&context->link);
    mutex_unlock(&lock);
}
