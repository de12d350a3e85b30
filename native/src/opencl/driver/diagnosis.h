/* Finds the likely cause of a broken OpenCL installation, and its remedy. */
#ifndef GATUN_OPENCL_DIAGNOSIS_H
#define GATUN_OPENCL_DIAGNOSIS_H

#include "opencl/driver/loader.h"

#define POCL_PLATFORM "Portable Computing Language"

/* Whether any driver is registered, or is installed under a well-known name. */
bool diagnose_has_driver(void);

/* GATUN_OK unless every registered driver is known to be for CPUs; see GATUN_LIST_FOR_GPU. */
gatun_status diagnose_gpu_drivers(gatun_error *error);

/* The loader lists no platform. */
void diagnose_no_platform(gatun_error *error);

/* The platform lists no device: clGetDeviceIDs gave `code`. */
void diagnose_empty_platform(cl_platform_id platform, cl_int code, gatun_error *error);

/* Refuses PoCL's CPU device if it would fail or abort the process later. */
gatun_status diagnose_pocl(gatun_error *error);

#endif
