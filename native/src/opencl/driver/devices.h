/* The process's list of usable devices. */
#ifndef GATUN_OPENCL_DEVICES_H
#define GATUN_OPENCL_DEVICES_H

#include "opencl/driver/device_info.h"

/* Finds the entry at `index` of gatun_devices_list, which lives as long as the process. */
gatun_status devices_get(uint64_t index, const device **out, gatun_error *error);

#endif
