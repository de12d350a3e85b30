/* A built program, which all kernels of the same code and options in a shared context use. These functions are called
 * inside the exit gate, and those that can compile on a thread with a large stack. */
#ifndef GATUN_OPENCL_PROGRAM_H
#define GATUN_OPENCL_PROGRAM_H

#include "opencl/program/shared.h"

typedef struct program program;

/* Makes the kernel that `build` names. It builds the program unless another caller has, or waits while another does.
 * Even after a failure, the caller releases an *out that is not NULL. */
gatun_status program_make_kernel(shared_context *shared, const gatun_build *build, program **out, cl_kernel *kernel,
                                 gatun_error *error);

/* As gatun_kernel_binary. */
gatun_status program_binary(program *built, char *out, uint64_t capacity, uint64_t *bytes, gatun_error *error);

void program_release(program *built);

#endif
