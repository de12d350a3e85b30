/* OpenCL's error codes, as text and as statuses. */
#ifndef GATUN_OPENCL_CODES_H
#define GATUN_OPENCL_CODES_H

#include "core/error.h"
#include "opencl/driver/loader.h"

const char *error_code_name(cl_int code);

/* The status that a failed OpenCL call stands for. */
gatun_status error_status(cl_int code);

/* Turns the result of the OpenCL function `call` into a status. */
static inline gatun_status error_check(gatun_error *error, const char *call, cl_int code) {
    if (code == CL_SUCCESS) {
        return GATUN_OK;
    }
    return FAIL(error, error_status(code), "%s failed with %s (%d)", call, error_code_name(code), code);
}

#endif
