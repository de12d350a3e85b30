#include "opencl/driver/devices.h"

#include "opencl/driver/codes.h"
#include "opencl/driver/diagnosis.h"
#include "opencl/driver/pocl_cache.h"
#include "opencl/entries.h"
#include "opencl/queue/exit_gate.h"
#include "os/guard.h"
#include "os/library.h"
#include "os/process_lock.h"
#include "os/signals.h"
#include "os/thread.h"
#include "os/vendors.h"

enum { MAX_PLATFORMS = 32, PLATFORM_NOT_FOUND = -1001 };

static mutex lock = MUTEX_INITIALIZER;
static device listed[MAX_DEVICES];
static size_t device_count;

static void adopt_if_open(const char *name, void *unused) {
    (void)unused;
    guard_adopt(library_if_open(name));
}

/* The guard follows the loader to the drivers that it opens. The others were open before, or the guard is off. */
static cl_int list_platforms(cl_platform_id platforms[MAX_PLATFORMS], cl_uint *count) {
    guard_adopt_at((uintptr_t)cl.GetPlatformIDs);
    vendors_each(adopt_if_open, NULL);
    cl_int code = cl.GetPlatformIDs(MAX_PLATFORMS, platforms, count);
    vendors_each(adopt_if_open, NULL);
    return code == CL_SUCCESS && *count == 0 ? PLATFORM_NOT_FOUND : code;
}

/* One broken driver must not hide the others' devices, so its failure is only noted in `reason`. */
static void add_devices(cl_platform_id platform, gatun_error *reason) {
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    cl_int code = cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);
    if (code != CL_SUCCESS || count == 0) {
        diagnose_empty_platform(platform, code == CL_SUCCESS ? CL_DEVICE_NOT_FOUND : code, reason);
        return;
    }
    for (cl_uint i = 0; i < count && i < MAX_DEVICES && device_count < MAX_DEVICES; i++) {
        device *entry = &listed[device_count];
        entry->index = device_count;
        entry->platform = platform;
        entry->id = ids[i];
        if (device_describe(entry, reason) == GATUN_OK) {
            device_count++;
        }
    }
}

static gatun_status discover(uint64_t flags, gatun_error *error) {
    gatun_status status = (flags & GATUN_LIST_FOR_GPU) != 0 ? diagnose_gpu_drivers(error) : GATUN_OK;
    if (status != GATUN_OK) {
        return status;
    }
    status = opencl_load(error);
    if (status != GATUN_OK) {
        return diagnose_has_driver() ? status : GATUN_NO_DRIVER;
    }
    pocl_cache_locate();
    if ((flags & GATUN_LIST_NO_SIGNAL_GUARD) == 0) {
        static const guard_rules rules = {.first_at_exit = exit_gate_close, .hides = pocl_cache_discards};
        guard_enable(&rules);
    }

    status = GATUN_NO_DEVICE;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    gatun_error reason = {""};
    cl_int code = list_platforms(platforms, &count);
    void *system_loader = code == PLATFORM_NOT_FOUND ? vendors_system_loader() : NULL;
    if (system_loader != NULL && opencl_bind(system_loader, &reason) == GATUN_OK) {
        code = list_platforms(platforms, &count);
    }
    if (code == PLATFORM_NOT_FOUND) {
        diagnose_no_platform(&reason);
        status = diagnose_has_driver() ? status : GATUN_NO_DRIVER;
    } else if (error_check(&reason, "clGetPlatformIDs", code) == GATUN_OK) {
        for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
            guard_adopt_platform(platforms[i]);
            add_devices(platforms[i], &reason);
        }
    }
    return device_count > 0 ? GATUN_OK : FAIL(error, status, "No OpenCL device. %s", reason.message);
}

gatun_status opencl_devices_list(uint64_t flags, gatun_device_info *devices, uint64_t capacity, uint64_t *count,
                                 gatun_error *error) {
    gatun_status status = GATUN_OK;
    exit_gate_enter();
    mutex_lock(&lock);
    if (device_count == 0) {
        /* Drivers crash when two threads start them at once. */
        int held = process_lock();
        signals_mend();
        status = discover(flags, error);
        signals_mend();
        process_unlock(held);
        exit_gate_arm();
    }
    *count = device_count < capacity ? device_count : capacity;
    for (size_t i = 0; i < *count; i++) {
        devices[i] = listed[i].info;
    }
    mutex_unlock(&lock);
    exit_gate_leave();
    return status;
}

gatun_status devices_get(uint64_t index, const device **out, gatun_error *error) {
    mutex_lock(&lock);
    size_t count = device_count;
    mutex_unlock(&lock);
    if (index >= count) {
        return FAIL(error, GATUN_INVALID_ARGUMENT, "There is no device %" PRIu64 ": %zu were listed", index, count);
    }
    *out = &listed[index];
    return GATUN_OK;
}
