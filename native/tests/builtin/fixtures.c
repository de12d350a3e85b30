#include "fixtures.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

gatun_error error;

void fail_test(const char *file, int line, const char *expectation) {
    (void)fprintf(stderr, "%s:%d: expected %s\n  last error: %s\n", file, line, expectation, error.message);
    _Exit(EXIT_FAILURE);
}

gatun_context *open_built_in(uint64_t flags, uint64_t threads) {
    gatun_context *context = NULL;
    OK(gatun_context_create(GATUN_BUILT_IN_INDEX, flags, threads, &context, &error));
    return context;
}

gatun_kernel *find_kernel(gatun_context *context, const char *name, const char *options) {
    gatun_kernel *kernel = NULL;
    gatun_kernel_info info;
    OK(gatun_kernel_build(context, &(gatun_build){.name = name, .options = options}, &kernel, &info, &error));
    return kernel;
}

gatun_buffer *new_ints(gatun_context *context, uint64_t count) {
    gatun_buffer *buffer = NULL;
    OK(gatun_buffer_create(context, GATUN_MEMORY_DEVICE, count * sizeof(int32_t), 1, &buffer, &error));
    memset(ints_of(buffer), 0, count * sizeof(int32_t));
    return buffer;
}

int32_t *ints_of(gatun_buffer *buffer) {
    return (int32_t *)(uintptr_t)gatun_buffer_address(buffer);
}

bool counts_from(const int32_t *values, uint64_t count, int32_t first) {
    for (uint64_t i = 0; i < count; i++) {
        if (values[i] != first + (int32_t)i) {
            return false;
        }
    }
    return true;
}

void start_launch(gatun_launch *launch, gatun_kernel *kernel, uint64_t items) {
    *launch = (gatun_launch){.kernel = kernel, .dimensions = 1, .global = {items}, .local = {1}};
}

static void pass(gatun_launch *launch, uint32_t kind, gatun_buffer *buffer, uint64_t offset, uint64_t bytes) {
    launch->arguments[launch->argument_count++] =
        (gatun_argument){kind, GATUN_ACCESS_READ | GATUN_ACCESS_WRITE, buffer, offset, bytes};
}

void pass_buffer(gatun_launch *launch, gatun_buffer *buffer, uint64_t bytes) {
    pass(launch, GATUN_ARGUMENT_BUFFER, buffer, 0, bytes);
}

void pass_host(gatun_launch *launch, uint64_t slot, uint64_t bytes) {
    pass(launch, GATUN_ARGUMENT_HOST, NULL, slot, bytes);
}

void pass_value(gatun_launch *launch, const void *value, uint64_t bytes) {
    uint64_t offset = 511 * launch->argument_count;
    memcpy(launch->values + offset, value, bytes);
    pass(launch, GATUN_ARGUMENT_VALUE, NULL, offset, bytes);
}

void pass_local(gatun_launch *launch, uint64_t bytes) {
    pass(launch, GATUN_ARGUMENT_LOCAL, NULL, 0, bytes);
}

void start_counting(gatun_launch *launch, gatun_context *context, gatun_buffer *out, uint64_t count, int32_t first) {
    start_launch(launch, find_kernel(context, "add", " -DSIGN=1 -DT=int"), count);
    pass_buffer(launch, NULL, 0);
    pass_buffer(launch, out, count * sizeof(int32_t));
    pass_value(launch, &first, sizeof first);
}

static int count_threads(const char *description) {
    glob_t threads;
    CHECK(glob("/proc/self/task/*/stat", 0, NULL, &threads) == 0);
    int count = 0;
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char line[100];
        FILE *file = fopen(threads.gl_pathv[i], "re");
        if (file != NULL) {
            count += fgets(line, sizeof line, file) != NULL && strstr(line, description) != NULL;
            (void)fclose(file);
        }
    }
    globfree(&threads);
    return count;
}

int count_workers(void) {
    return count_threads("(gatun-worker)");
}

int count_wakeful_workers(void) {
    return count_workers() - count_threads("(gatun-worker) S");
}
