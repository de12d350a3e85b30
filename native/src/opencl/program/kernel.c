/* Builds kernels, and hands out their binaries. */
#include "opencl/driver/codes.h"
#include "opencl/entries.h"
#include "opencl/objects.h"
#include "opencl/queue/exit_gate.h"
#include "os/signals.h"

#include <string.h>

/* Compilers recurse over expressions, and a Java thread has about 1 MB. */
enum { COMPILER_STACK_BYTES = 64 << 20 };

typedef struct compiler_job {
    gatun_status (*run)(const struct compiler_job *job);
    gatun_kernel *kernel;
    const gatun_build *build;
    char *binary;
    uint64_t binary_capacity;
    uint64_t *binary_bytes;
    gatun_error *error;
    gatun_status status;
} compiler_job;

static void *compiler_thread(void *argument) {
    compiler_job *job = argument;
    job->status = job->run(job);
    return NULL;
}

static gatun_status run_compiler(compiler_job *job) {
    exit_gate_enter();
    signals_mend();
    int failure = thread_run(compiler_thread, job, COMPILER_STACK_BYTES);
    signals_mend();
    exit_gate_arm();
    exit_gate_leave();
    if (failure != 0) {
        return FAIL(job->error, GATUN_OUT_OF_MEMORY, "Cannot start a thread for the compiler: %s", strerror(failure));
    }
    return job->status;
}

static gatun_status describe(gatun_kernel *kernel, gatun_error *error) {
    cl_uint parameters = 0;
    gatun_status status =
        error_check(error, "clGetKernelInfo",
                    cl.GetKernelInfo(STATE(kernel)->handle, CL_KERNEL_NUM_ARGS, sizeof parameters, &parameters, NULL));
    kernel->info.parameters = parameters;
    const struct {
        cl_kernel_work_group_info property;
        void *out;
        size_t bytes;
    } queries[] = {
        {CL_KERNEL_WORK_GROUP_SIZE, &kernel->info.max_group_size, sizeof kernel->info.max_group_size},
        {CL_KERNEL_COMPILE_WORK_GROUP_SIZE, kernel->info.required_group, sizeof kernel->info.required_group},
        {CL_KERNEL_LOCAL_MEM_SIZE, &kernel->declared_local_bytes, sizeof kernel->declared_local_bytes},
    };
    for (size_t i = 0; i < COUNT_OF(queries) && status == GATUN_OK; i++) {
        status = error_check(error, "clGetKernelWorkGroupInfo",
                             cl.GetKernelWorkGroupInfo(STATE(kernel)->handle, STATE(kernel->context)->device->id,
                                                       queries[i].property, queries[i].bytes, queries[i].out, NULL));
    }
    const uint64_t *sides = kernel->info.required_group;
    uint64_t required = sides[0] * sides[1] * sides[2];
    if (STATE(kernel->context)->device->understates_groups && required > kernel->info.max_group_size) {
        kernel->info.max_group_size = required;
    }
    return status;
}

static gatun_status compile(const compiler_job *job) {
    kernel_state *kernel = STATE(job->kernel);
    gatun_status status = program_make_kernel(STATE(job->kernel->context)->shared, job->build, &kernel->program,
                                              &kernel->handle, job->error);
    return status == GATUN_OK ? describe(job->kernel, job->error) : status;
}

void opencl_kernel_release(gatun_kernel *kernel) {
    exit_gate_enter();
    if (STATE(kernel)->handle != NULL) {
        (void)cl.ReleaseKernel(STATE(kernel)->handle);
    }
    if (STATE(kernel)->program != NULL) {
        program_release(STATE(kernel)->program);
    }
    exit_gate_leave();
}

gatun_status opencl_kernel_build(gatun_kernel *kernel, const gatun_build *build, gatun_error *error) {
    /* OpenCL would take a length of 0 to mean text that ends in a NUL. */
    if (build->code_bytes == 0) {
        return FAIL(error, GATUN_INVALID_ARGUMENT, "The program is empty; expected a kernel named '%s'", build->name);
    }
    gatun_status status =
        run_compiler(&(compiler_job){.run = compile, .kernel = kernel, .build = build, .error = error});
    if (status != GATUN_OK) {
        opencl_kernel_release(kernel);
    }
    return status;
}

static gatun_status fetch_binary(const compiler_job *job) {
    return program_binary(STATE(job->kernel)->program, job->binary, job->binary_capacity, job->binary_bytes,
                          job->error);
}

gatun_status opencl_kernel_binary(gatun_kernel *kernel, char *out, uint64_t capacity, uint64_t *bytes,
                                  gatun_error *error) {
    return run_compiler(&(compiler_job){.run = fetch_binary,
                                        .kernel = kernel,
                                        .binary = out,
                                        .binary_capacity = capacity,
                                        .binary_bytes = bytes,
                                        .error = error});
}
