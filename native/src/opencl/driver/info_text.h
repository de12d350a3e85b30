/* Reads OpenCL's text properties, whose length is not known beforehand. */
#ifndef GATUN_OPENCL_INFO_TEXT_H
#define GATUN_OPENCL_INFO_TEXT_H

#include "opencl/driver/loader.h"

/* What is asked: a kernel's parameter, a program's build for a device, a program, a device or a platform. */
typedef struct info_subject {
    cl_kernel kernel;
    cl_uint parameter;
    cl_program program;
    cl_device_id device;
    cl_platform_id platform;
} info_subject;

/* On success the caller frees *text. */
gatun_status info_text(info_subject subject, cl_uint property, char **text, gatun_error *error);

/* Copies the text to `out`, cut to `capacity` bytes and without the spaces that some drivers pad it with. */
gatun_status info_text_into(info_subject subject, cl_uint property, char *out, size_t capacity, gatun_error *error);

#endif
