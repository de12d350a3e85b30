/* What one device can do. */
#ifndef GATUN_OPENCL_DEVICE_INFO_H
#define GATUN_OPENCL_DEVICE_INFO_H

#include "opencl/driver/loader.h"

enum { MAX_DEVICES = 64 };

typedef struct device {
    size_t index;
    cl_platform_id platform;
    cl_device_id id;
    gatun_device_info info;
    unsigned nvidia_capability; /* 61 for "compute capability" 6.1, which tells the instructions it has; else 0 */
    bool finish_reports_faults; /* clFinish fails after a kernel has; OpenCL promises that only of its event */
    bool understates_groups;    /* it gives each kernel a limit of 256, even one that it compiled for more */
    bool is_pocl_cpu;
    bool one_queue_per_program; /* see opencl/program/shared.h */
    bool faulty_sub_buffers;    /* see opencl/memory/regions.h */
} device;

/* Fills in entry->info. A device that Gatun cannot use is GATUN_NO_DEVICE, with the reason. */
gatun_status device_describe(device *entry, gatun_error *error);

#endif
