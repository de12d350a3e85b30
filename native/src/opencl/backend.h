/* The back end for every device that has an OpenCL driver. */
#ifndef GATUN_OPENCL_BACKEND_H
#define GATUN_OPENCL_BACKEND_H

#include "core/backend.h"

extern const backend opencl_backend;

#endif
