/* The text and status of failures. */
#ifndef GATUN_ERROR_H
#define GATUN_ERROR_H

#include "opencl.h"

#include <inttypes.h>

const char *error_code_name(cl_int code);

/* The status that a failed OpenCL call stands for. */
gatun_status error_status(cl_int code);

__attribute__((format(printf, 2, 3))) void error_format(gatun_error *error, const char *format, ...);

/* Describes a failure, and evaluates to `status`. */
#define FAIL(error, status, ...) (error_format(error, __VA_ARGS__), (status))

/* Turns the result of the OpenCL function `call` into a status. */
static inline gatun_status error_check(gatun_error *error, const char *call, cl_int code) {
    if (code == CL_SUCCESS) {
        return GATUN_OK;
    }
    return FAIL(error, error_status(code), "%s failed with %s (%d)", call, error_code_name(code), code);
}

static inline gatun_status error_no_host_memory(gatun_error *error) {
    return FAIL(error, GATUN_OUT_OF_MEMORY, "The host is out of memory");
}

#endif
