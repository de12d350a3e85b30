/* Builds kernels, and hands out their binaries. */
#include "opencl/codes.h"
#include "opencl/entries.h"
#include "opencl/exit_gate.h"
#include "opencl/info_text.h"
#include "opencl/objects.h"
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
    signals_save();
    int failure = thread_run(compiler_thread, job, COMPILER_STACK_BYTES);
    signals_restore();
    exit_gate_arm();
    exit_gate_leave();
    if (failure != 0) {
        return FAIL(job->error, GATUN_OUT_OF_MEMORY, "Cannot start a thread for the compiler: %s", strerror(failure));
    }
    return job->status;
}

static gatun_status create_program(gatun_kernel *kernel, const gatun_build *build, gatun_error *error) {
    const gatun_context *context = kernel->context;
    size_t bytes = build->code_bytes;
    cl_int code = CL_SUCCESS;
    if (build->is_binary) {
        const unsigned char *binary = (const unsigned char *)build->code;
        STATE(kernel)->program = cl.CreateProgramWithBinary(STATE(context)->handle, 1, &STATE(context)->device->id,
                                                            &bytes, &binary, NULL, &code);
        gatun_status status = error_check(error, "clCreateProgramWithBinary", code);
        return code == CL_INVALID_BINARY ? GATUN_BUILD_FAILED : status;
    }
    const char *source = build->code;
    STATE(kernel)->program = cl.CreateProgramWithSource(STATE(context)->handle, 1, &source, &bytes, &code);
    return error_check(error, "clCreateProgramWithSource", code);
}

static gatun_status build_program(const gatun_kernel *kernel, const gatun_build *build, gatun_error *error) {
    cl_device_id id = STATE(kernel->context)->device->id;
    cl_int code = cl.BuildProgram(STATE(kernel)->program, 1, &id, build->options, NULL, NULL);
    gatun_status status = error_check(error, "clBuildProgram", code);
    if (code != CL_BUILD_PROGRAM_FAILURE && code != CL_INVALID_BUILD_OPTIONS && code != CL_INVALID_BINARY) {
        return status;
    }
    gatun_error unwanted;
    (void)info_text_into((info_subject){.program = STATE(kernel)->program, .device = id}, CL_PROGRAM_BUILD_LOG,
                         build->log, build->log_bytes, &unwanted);
    return GATUN_BUILD_FAILED;
}

static gatun_status create_kernel(gatun_kernel *kernel, const char *name, gatun_error *error) {
    cl_int code = CL_SUCCESS;
    STATE(kernel)->handle = cl.CreateKernel(STATE(kernel)->program, name, &code);
    if (code != CL_INVALID_KERNEL_NAME) {
        return error_check(error, "clCreateKernel", code);
    }
    char names[GATUN_MESSAGE_BYTES / 2] = "";
    gatun_status status = info_text_into((info_subject){.program = STATE(kernel)->program}, CL_PROGRAM_KERNEL_NAMES,
                                         names, sizeof names, error);
    if (status != GATUN_OK) {
        return status;
    }
    return FAIL(error, GATUN_INVALID_ARGUMENT, "The program has no kernel named '%s'; it has %s", name,
                names[0] != '\0' ? names : "none");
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
    return status;
}

static gatun_status compile(const compiler_job *job) {
    gatun_status status = create_program(job->kernel, job->build, job->error);
    if (status == GATUN_OK) {
        status = build_program(job->kernel, job->build, job->error);
    }
    if (status == GATUN_OK) {
        status = create_kernel(job->kernel, job->build->name, job->error);
    }
    return status == GATUN_OK ? describe(job->kernel, job->error) : status;
}

void opencl_kernel_release(gatun_kernel *kernel) {
    exit_gate_enter();
    if (STATE(kernel)->handle != NULL) {
        (void)cl.ReleaseKernel(STATE(kernel)->handle);
    }
    if (STATE(kernel)->program != NULL) {
        (void)cl.ReleaseProgram(STATE(kernel)->program);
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
    cl_program program = STATE(job->kernel)->program;
    size_t bytes = 0;
    cl_int code = cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
    char *binary = job->binary;
    if (code == CL_SUCCESS && bytes > 0 && bytes <= job->binary_capacity) {
        code = cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL);
    }
    *job->binary_bytes = code == CL_SUCCESS ? bytes : 0;
    return error_check(job->error, "clGetProgramInfo", code);
}

gatun_status opencl_kernel_binary(gatun_kernel *kernel, char *out, uint64_t capacity, uint64_t *bytes,
                                  gatun_error *error) {
    /* PoCL generates machine code for this query. */
    return run_compiler(&(compiler_job){.run = fetch_binary,
                                        .kernel = kernel,
                                        .binary = out,
                                        .binary_capacity = capacity,
                                        .binary_bytes = bytes,
                                        .error = error});
}
