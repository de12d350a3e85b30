#include "workload.h"

#include "command_line.h"
#include "opencl/driver/codes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_IDS = 32 };

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static void check(const char *call, cl_int code) {
    if (code != CL_SUCCESS) {
        die(call, error_code_name(code));
    }
}

void open_device(const char *wanted) {
    gatun_error error;
    if (opencl_load(&error) != GATUN_OK) {
        die("cannot start", error.message);
    }
    cl_platform_id platforms[MAX_IDS];
    cl_uint platform_count = 0;
    check("clGetPlatformIDs", cl.GetPlatformIDs(MAX_IDS, platforms, &platform_count));
    bool have_gpu = false;
    for (cl_uint p = 0; p < platform_count && p < MAX_IDS; p++) {
        cl_device_id ids[MAX_IDS];
        cl_uint count = 0;
        (void)cl.GetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_IDS, ids, &count);
        for (cl_uint d = 0; d < count && d < MAX_IDS; d++) {
            char name[GATUN_MESSAGE_BYTES];
            cl_device_type type = 0;
            check("clGetDeviceInfo", cl.GetDeviceInfo(ids[d], CL_DEVICE_NAME, sizeof name, name, NULL));
            check("clGetDeviceInfo", cl.GetDeviceInfo(ids[d], CL_DEVICE_TYPE, sizeof type, &type, NULL));
            bool gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
            if (strcasestr(name, wanted) != NULL && (device == NULL || (gpu && !have_gpu))) {
                device = ids[d];
                have_gpu = gpu;
            }
        }
    }
    if (device == NULL) {
        die("no device matches", wanted);
    }
    cl_int code = CL_SUCCESS;
    context = cl.CreateContext(NULL, 1, &device, NULL, NULL, &code);
    check("clCreateContext", code);
    queue = cl.CreateCommandQueue(context, device, 0, &code);
    check("clCreateCommandQueue", code);
}

/* Ones, because zeros would send a range-safe kernel down its slow path. */
static cl_mem buffer_of_ones(size_t bytes) {
    const cl_float one = 1;
    size_t padded = (bytes + sizeof one - 1) / sizeof one * sizeof one;
    cl_int code = CL_SUCCESS;
    cl_mem buffer = cl.CreateBuffer(context, CL_MEM_READ_WRITE, padded, NULL, &code);
    check("clCreateBuffer", code);
    check("clEnqueueFillBuffer", cl.EnqueueFillBuffer(queue, buffer, &one, sizeof one, 0, padded, 0, NULL, NULL));
    return buffer;
}

static void set_argument(workload *work, cl_uint index) {
    cl_kernel kernel = work->kernel;
    char *text = work->arguments[index];
    const char *kind = strsep(&text, ":");
    const char *value = text != NULL ? text : "";
    cl_int code = CL_SUCCESS;
    if (strcmp(kind, "buffer") == 0) {
        work->last_buffer_bytes = parse_size(value);
        work->last_buffer = buffer_of_ones(work->last_buffer_bytes);
        code = cl.SetKernelArg(kernel, index, sizeof(cl_mem), (const void *)&work->last_buffer);
    } else if (strcmp(kind, "null") == 0) {
        code = cl.SetKernelArg(kernel, index, sizeof(cl_mem), (const void *)&(cl_mem){NULL});
    } else if (strcmp(kind, "local") == 0) {
        code = cl.SetKernelArg(kernel, index, parse_size(value), NULL);
    } else if (strcmp(kind, "int") == 0) {
        code = cl.SetKernelArg(kernel, index, sizeof(cl_int), &(cl_int){(cl_int)parse_integer(value)});
    } else if (strcmp(kind, "long") == 0) {
        code = cl.SetKernelArg(kernel, index, sizeof(cl_long), &(cl_long){parse_integer(value)});
    } else if (strcmp(kind, "float") == 0) {
        code = cl.SetKernelArg(kernel, index, sizeof(cl_float), &(cl_float){(cl_float)parse_real(value)});
    } else if (strcmp(kind, "double") == 0) {
        code = cl.SetKernelArg(kernel, index, sizeof(cl_double), &(cl_double){parse_real(value)});
    } else if (strcmp(kind, "bytes") == 0) {
        unsigned char bytes[GATUN_VALUE_BYTES];
        code = cl.SetKernelArg(kernel, index, parse_hex(value, bytes), bytes);
    } else {
        die("expected buffer, null, local, int, long, float, double or bytes", kind);
    }
    check("clSetKernelArg", code);
}

void workload_prepare(workload *work) {
    cl_int code = CL_SUCCESS;
    const unsigned char *binary = (const unsigned char *)work->code;
    work->program = work->is_binary
                        ? cl.CreateProgramWithBinary(context, 1, &device, &work->code_bytes, &binary, NULL, &code)
                        : cl.CreateProgramWithSource(context, 1, &work->code, NULL, &code);
    check("clCreateProgram", code);
    code = cl.BuildProgram(work->program, 1, &device, work->options, NULL, NULL);
    if (code != CL_SUCCESS) {
        static char log[1 << 16];
        (void)cl.GetProgramBuildInfo(work->program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        die(error_code_name(code), log);
    }
    work->kernel = cl.CreateKernel(work->program, work->name, &code);
    check("clCreateKernel", code);
    for (cl_uint i = 0; work->arguments[i] != NULL; i++) {
        set_argument(work, i);
    }
}

void workload_run(const workload *work) {
    check("clEnqueueNDRangeKernel", cl.EnqueueNDRangeKernel(queue, work->kernel, work->dimensions, NULL, work->global,
                                                            work->local[0] != 0 ? work->local : NULL, 0, NULL, NULL));
    check("clFinish", cl.Finish(queue));
}

void workload_read_last_buffer(const workload *work) {
    if (work->last_buffer == NULL) {
        die("expected a buffer argument to read", work->name);
    }
    void *result = malloc(work->last_buffer_bytes);
    check("clEnqueueReadBuffer",
          cl.EnqueueReadBuffer(queue, work->last_buffer, CL_TRUE, 0, work->last_buffer_bytes, result, 0, NULL, NULL));
    free(result);
}

void workload_save_binary(const workload *work, const char *path) {
    size_t bytes = 0;
    check("clGetProgramInfo", cl.GetProgramInfo(work->program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL));
    char *binary = calloc(bytes + 1, 1);
    check("clGetProgramInfo",
          cl.GetProgramInfo(work->program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    FILE *file = fopen(path, "wb");
    if (file == NULL || binary == NULL || fwrite(binary, 1, bytes, file) != bytes || fclose(file) != 0) {
        die("cannot write", path);
    }
    free(binary);
}
