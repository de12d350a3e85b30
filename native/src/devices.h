/* The process's list of usable devices. */
#ifndef GATUN_DEVICES_H
#define GATUN_DEVICES_H

#include "opencl.h"

typedef struct device {
    cl_platform_id platform;
    cl_device_id id;
    gatun_device_info info;
    bool finish_reports_faults; /* clFinish fails after a kernel has; OpenCL promises that only of its event */
} device;

/* Finds the entry at `index` of gatun_devices_list, which lives as long as the process. */
gatun_status devices_get(uint64_t index, const device **out, gatun_error *error);

/* Fills in entry->info. A device that Gatun cannot use is GATUN_NO_DEVICE, with the reason. */
gatun_status device_describe(device *entry, gatun_error *error);

#endif
