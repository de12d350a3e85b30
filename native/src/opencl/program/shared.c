#include "opencl/program/shared.h"

#include "opencl/driver/codes.h"
#include "os/process_lock.h"

#include <stdlib.h>

enum { MAX_COMPUTE_QUEUES = 4 };

static mutex lock = MUTEX_INITIALIZER;
static list all = {&all, &all};

static shared_context *find(const device *entry, uint64_t queue_number) {
    for (list *link = all.next; link != &all; link = link->next) {
        shared_context *shared = (shared_context *)link;
        if (shared->device == entry && shared->queue_number == queue_number && (queue_number != 0 || !shared->failed)) {
            return shared;
        }
    }
    return NULL;
}

/* The lowest of the least used, so that a program gets the same numbers, and so cached binaries, in every run. */
static uint64_t choose_queue(const device *entry) {
    /* PoCL tells programs apart by their text alone, even those of another device. */
    uint64_t first = (process_copy_number() * MAX_DEVICES + entry->index) * MAX_COMPUTE_QUEUES + 1;
    uint64_t best = first;
    size_t fewest = SIZE_MAX;
    for (uint64_t number = first; number < first + MAX_COMPUTE_QUEUES; number++) {
        const shared_context *shared = find(entry, number);
        size_t users = shared != NULL ? shared->users : 0;
        if (users < fewest) {
            fewest = users;
            best = number;
        }
    }
    return best;
}

static void destroy(shared_context *shared) {
    if (shared->compute != NULL) {
        (void)cl.ReleaseCommandQueue(shared->compute);
    }
    if (shared->handle != NULL) {
        (void)cl.ReleaseContext(shared->handle);
    }
    mutex_destroy(&shared->lock);
    free(shared);
}

static gatun_status create(const device *entry, uint64_t queue_number, shared_context **out, gatun_error *error) {
    shared_context *shared = calloc(1, sizeof *shared);
    if (shared == NULL) {
        return error_no_host_memory(error);
    }
    shared->device = entry;
    shared->queue_number = queue_number;
    mutex_init(&shared->lock);
    list_init(&shared->programs);
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)entry->platform, 0};
    cl_int code = CL_SUCCESS;
    shared->handle = cl.CreateContext(properties, 1, &entry->id, NULL, NULL, &code);
    gatun_status status = error_check(error, "clCreateContext", code);
    if (status == GATUN_OK && queue_number != 0) {
        /* Any of its contexts may want timings. */
        shared->compute = cl.CreateCommandQueue(shared->handle, entry->id, CL_QUEUE_PROFILING_ENABLE, &code);
        status = error_check(error, "clCreateCommandQueue", code);
    }
    if (status != GATUN_OK) {
        destroy(shared);
        return status;
    }
    list_add(&all, &shared->link);
    *out = shared;
    return GATUN_OK;
}

gatun_status shared_join(const device *entry, shared_context **out, gatun_error *error) {
    mutex_lock(&lock);
    uint64_t queue_number = entry->one_queue_per_program ? choose_queue(entry) : 0;
    *out = find(entry, queue_number);
    gatun_status status = *out != NULL ? GATUN_OK : create(entry, queue_number, out, error);
    if (*out != NULL) {
        (*out)->users++;
    }
    mutex_unlock(&lock);
    return status;
}

void shared_leave(shared_context *shared) {
    mutex_lock(&lock);
    bool last = --shared->users == 0;
    if (last) {
        list_remove(&shared->link);
    }
    mutex_unlock(&lock);
    if (last) {
        destroy(shared);
    }
}
