#include "builtin/pool.h"

#include "builtin/cpu.h"
#include "core/list.h"
#include "os/thread.h"

enum {
    BYTES_PER_THREAD = 64 << 10, /* less is done sooner than a thread is woken */
    TAKES_PER_THREAD = 32,       /* so that a thread that starts late or runs slowly holds up nobody */
    SPIN_NANOS = 50000,          /* bridges the gap between one caller's launches */
    MAX_THREADS = 1024
};

/* A job's call for help. It lives on the caller's stack, and is on the list while it has seats. */
typedef struct offer {
    list link;
    job *job;
    uint64_t seats;
    atomic_uint helpers;
} offer;

/* The lock guards every change to the offers and to what follows. Spinning threads read the atomics without it. */
static mutex lock = MUTEX_INITIALIZER;
static condition offered = CONDITION_INITIALIZER;
static condition helper_left = CONDITION_INITIALIZER;
static list offers = {&offers, &offers};
static atomic_uint offer_count;
static uint64_t workers;
static uint64_t contexts;

static atomic_uint_fast64_t known_cores;
static atomic_uint_fast64_t occupied;  /* by gatun_cores_occupy */
static atomic_uint_fast64_t launching; /* callers with a job that is worth sharing */

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

bool job_take(job *self, uint64_t *first, uint64_t *end) {
    *first = atomic_fetch_add_explicit(&self->taken, self->pieces_per_take, memory_order_relaxed);
    *end = smaller(*first + self->pieces_per_take, self->pieces);
    return *first < self->pieces;
}

/* One turn of a bounded wait, whose deadline starts as 0. Returns false once it is time to sleep instead. */
static bool spin(uint64_t *deadline) {
    cpu_pause();
    uint64_t now = clock_nanos();
    *deadline = *deadline == 0 ? now + SPIN_NANOS : *deadline;
    return now < *deadline;
}

/* An offer brings all workers to the lock at once, and each holds it for far less time than a sleep takes. */
static void acquire(void) {
    for (uint64_t deadline = 0; !mutex_try_lock(&lock);) {
        if (!spin(&deadline)) {
            mutex_lock(&lock);
            return;
        }
    }
}

static void give_up_seats(offer *call, uint64_t seats) {
    call->seats -= seats;
    if (seats > 0 && call->seats == 0) {
        list_remove(&call->link);
        offer_count--;
    }
}

/* Returns NULL if the worker is to end. */
static offer *await_offer(void) {
    uint64_t deadline = 0;
    for (bool spinning = true;;) {
        while (spinning && offer_count == 0) {
            spinning = spin(&deadline);
        }
        acquire();
        while (!spinning && offer_count == 0 && contexts > 0) {
            condition_wait(&offered, &lock);
        }
        if (contexts == 0) {
            workers--;
            condition_wake_all(&helper_left);
            mutex_unlock(&lock);
            return NULL;
        }
        if (offer_count > 0) {
            offer *oldest = (offer *)offers.previous;
            give_up_seats(oldest, 1);
            oldest->helpers++;
            mutex_unlock(&lock);
            return oldest;
        }
        mutex_unlock(&lock);
        spinning = spin(&deadline);
    }
}

static void *serve(void *unused) {
    for (offer *call = await_offer(); call != NULL; call = await_offer()) {
        call->job->work(call->job);
        acquire();
        give_up_seats(call, call->seats);
        /* From here on the caller may have returned. */
        if (--call->helpers == 0) {
            condition_wake_all(&helper_left);
        }
        mutex_unlock(&lock);
    }
    return unused;
}

static void publish(offer *call, uint64_t wanted_workers) {
    uint64_t seats = call->seats;
    acquire();
    list_add(&offers, &call->link);
    offer_count++;
    uint64_t running = workers;
    uint64_t missing = wanted_workers > running ? wanted_workers - running : 0;
    workers += missing;
    mutex_unlock(&lock);

    if (seats >= running) {
        condition_wake_all(&offered);
    } else {
        for (uint64_t i = 0; i < seats; i++) {
            condition_wake_one(&offered);
        }
    }
    while (missing > 0 && thread_start(serve, "gatun-worker", POOL_STACK_BYTES)) {
        missing--;
    }
    if (missing > 0) {
        /* The job needs no helper, and a later one tries again. */
        acquire();
        workers -= missing;
        mutex_unlock(&lock);
    }
}

static void withdraw(offer *call) {
    acquire();
    give_up_seats(call, call->seats);
    mutex_unlock(&lock);
    for (uint64_t deadline = 0; call->helpers > 0 && spin(&deadline);) {
    }
    if (call->helpers > 0) {
        mutex_lock(&lock);
        while (call->helpers > 0) {
            condition_wait(&helper_left, &lock);
        }
        mutex_unlock(&lock);
    }
}

void pool_open(void) {
    mutex_lock(&lock);
    contexts++;
    condition_wake_all(&helper_left);
    mutex_unlock(&lock);
}

void pool_close(void) {
    mutex_lock(&lock);
    if (--contexts == 0) {
        condition_wake_all(&offered);
    }
    while (contexts == 0 && workers > 0) {
        condition_wait(&helper_left, &lock);
    }
    mutex_unlock(&lock);
}

uint64_t gatun_cores_occupy(uint64_t cores, int64_t change) {
    if (known_cores != cores) {
        known_cores = cores;
    }
    return change == 0 ? atomic_load(&occupied) : atomic_fetch_add(&occupied, (uint64_t)change) + (uint64_t)change;
}

static void run_alone(job *self) {
    self->pieces_per_take = self->pieces;
    self->work(self);
}

void pool_run(job *self, uint64_t threads) {
    threads = smaller(threads, MAX_THREADS);
    uint64_t team = smaller(threads, smaller(self->pieces, self->bytes / BYTES_PER_THREAD));
    if (team <= 1) {
        run_alone(self);
        return;
    }
    /* A helper that takes another caller's core makes both wait. */
    uint64_t callers = larger(++launching, occupied);
    team = smaller(team, larger(known_cores, threads) / callers);
    if (team <= 1) {
        run_alone(self);
    } else {
        self->pieces_per_take = 1 + (self->pieces - 1) / (team * TAKES_PER_THREAD);
        offer call = {.job = self, .seats = team - 1};
        publish(&call, larger(threads - 1, (team - 1) * callers));
        self->work(self);
        withdraw(&call);
    }
    launching--;
}
