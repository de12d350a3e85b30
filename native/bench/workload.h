/* One kernel on one queue, through plain OpenCL. A failure ends the program with a message. */
#ifndef GATUN_BENCH_WORKLOAD_H
#define GATUN_BENCH_WORKLOAD_H

#include "opencl/driver/loader.h"

typedef struct workload {
    const char *code;
    size_t code_bytes;
    bool is_binary;
    const char *name;
    const char *options;
    cl_uint dimensions;
    size_t global[3];
    size_t local[3];
    char **arguments; /* ends with NULL */

    /* Set by workload_prepare. */
    cl_program program;
    cl_kernel kernel;
    cl_mem last_buffer;
    size_t last_buffer_bytes;
} workload;

/* Opens the first GPU whose name contains `wanted`, or else the first such device. */
void open_device(const char *wanted);

/* Builds the kernel and sets its arguments. */
void workload_prepare(workload *work);

/* Launches and waits. */
void workload_run(const workload *work);

void workload_read_last_buffer(const workload *work);
void workload_save_binary(const workload *work, const char *path);

#endif
