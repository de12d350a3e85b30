#ifndef GATUN_KERNEL_H
#define GATUN_KERNEL_H

#include "list.h"
#include "opencl.h"

struct gatun_kernel {
    list link; /* in the context */
    gatun_context *context;
    cl_program program;
    cl_kernel handle;
    gatun_kernel_info info;
    uint64_t declared_local_bytes;
};

#endif
