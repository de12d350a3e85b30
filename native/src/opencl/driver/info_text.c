#include "opencl/driver/info_text.h"

#include "opencl/driver/codes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static gatun_status query(const info_subject *of, cl_uint property, size_t capacity, char *out, size_t *bytes,
                          gatun_error *error) {
    if (of->kernel != NULL) {
        return error_check(error, "clGetKernelArgInfo",
                           cl.GetKernelArgInfo(of->kernel, of->parameter, property, capacity, out, bytes));
    }
    if (of->program != NULL && of->device != NULL) {
        return error_check(error, "clGetProgramBuildInfo",
                           cl.GetProgramBuildInfo(of->program, of->device, property, capacity, out, bytes));
    }
    if (of->program != NULL) {
        return error_check(error, "clGetProgramInfo", cl.GetProgramInfo(of->program, property, capacity, out, bytes));
    }
    if (of->device != NULL) {
        return error_check(error, "clGetDeviceInfo", cl.GetDeviceInfo(of->device, property, capacity, out, bytes));
    }
    return error_check(error, "clGetPlatformInfo", cl.GetPlatformInfo(of->platform, property, capacity, out, bytes));
}

gatun_status info_text(info_subject subject, cl_uint property, char **text, gatun_error *error) {
    *text = NULL;
    size_t bytes = 0;
    gatun_status status = query(&subject, property, 0, NULL, &bytes, error);
    if (status != GATUN_OK) {
        return status;
    }
    char *result = calloc(bytes + 1, 1);
    if (result == NULL) {
        return error_no_host_memory(error);
    }
    status = query(&subject, property, bytes + 1, result, NULL, error);
    if (status != GATUN_OK) {
        free(result);
        return status;
    }
    *text = result;
    return GATUN_OK;
}

gatun_status info_text_into(info_subject subject, cl_uint property, char *out, size_t capacity, gatun_error *error) {
    char *text = NULL;
    gatun_status status = info_text(subject, property, &text, error);
    if (text != NULL) {
        for (size_t length = strlen(text); length > 0 && text[length - 1] == ' '; length--) {
            text[length - 1] = '\0';
        }
        (void)snprintf(out, capacity, "%s", text + strspn(text, " "));
        free(text);
    }
    return status;
}
