#include "opencl/driver/diagnosis.h"

#include "opencl/driver/codes.h"
#include "opencl/driver/info_text.h"
#include "opencl/driver/pocl_cache.h"
#include "os/environment.h"
#include "os/guard.h"
#include "os/library.h"
#include "os/vendors.h"

#include <string.h>

/* Loading alone can make a driver set signal handlers. */
static bool loads(const char *name) {
    void *library = library_open(name);
    if (library != NULL) {
        guard_adopt(library);
    }
    return library != NULL;
}

typedef struct survey {
    size_t registered;
    bool broken;
    gatun_error *error;
} survey;

static void inspect_registered(const char *library, void *state) {
    survey *drivers = state;
    drivers->registered++;
    if (drivers->broken) {
        return;
    }
    if (!loads(library)) {
        drivers->broken = true;
        error_format(drivers->error,
                     "The registered driver %s does not load: %s. Reinstall it, or correct its .icd file in %s.",
                     library, library_failure(), vendors_location());
    } else if (environment_value("OCL_ICD_VENDORS") == NULL && vendors_system_loader() == NULL) {
        error_format(drivers->error,
                     "The OpenCL loader is not the system's, and lists no platform although %s is registered. Loaders "
                     "from conda and NixOS read a folder of their own: set OCL_ICD_VENDORS to %s.",
                     library, vendors_location());
    } else {
        error_format(drivers->error,
                     "The registered driver %s offers no platform. Check that its hardware is visible to this process "
                     "(in a container: --gpus all), or install pocl-opencl-icd for the CPU.",
                     library);
    }
}

static const char *const WELL_KNOWN[] = {"libnvidia-opencl.so.1", "libamdocl64.so", "libintelocl.so", "libpocl.so.2"};

static bool is_for_cpus(const char *library) {
    return strstr(library, "libpocl.so") != NULL || strstr(library, "libintelocl.so") != NULL;
}

static const char *find_unregistered(bool only_for_gpus) {
    for (size_t i = 0; i < COUNT_OF(WELL_KNOWN); i++) {
        if (!(only_for_gpus && is_for_cpus(WELL_KNOWN[i])) && loads(WELL_KNOWN[i])) {
            return WELL_KNOWN[i];
        }
    }
    return NULL;
}

static void describe_unregistered(const char *library, gatun_error *error) {
    error_format(error,
                 "The driver %s is installed, but no .icd file in %s names it. Write the line %s to a file there "
                 "whose name ends in .icd, or to one in a folder of your own, named by OCL_ICD_VENDORS.",
                 library, vendors_location(), library);
}

static void count_by_kind(const char *library, void *counts) {
    ((size_t *)counts)[is_for_cpus(library)]++;
}

gatun_status diagnose_gpu_drivers(gatun_error *error) {
    size_t for_cpus[2] = {0};
    vendors_each(count_by_kind, for_cpus);
    if (for_cpus[true] == 0 || for_cpus[false] > 0) {
        return GATUN_OK;
    }
    const char *unregistered = find_unregistered(true);
    if (unregistered == NULL) {
        return FAIL(error, GATUN_NO_DRIVER, "The only OpenCL drivers in %s are for CPUs.", vendors_location());
    }
    describe_unregistered(unregistered, error);
    return GATUN_NO_DEVICE;
}

bool diagnose_has_driver(void) {
    survey drivers = {.broken = true};
    vendors_each(inspect_registered, &drivers);
    return drivers.registered > 0 || find_unregistered(false) != NULL;
}

void diagnose_no_platform(gatun_error *error) {
    survey drivers = {.error = error};
    vendors_each(inspect_registered, &drivers);
    if (drivers.registered > 0) {
        return;
    }
    const char *unregistered = find_unregistered(false);
    if (unregistered != NULL) {
        describe_unregistered(unregistered, error);
    } else if (vendors_location() == NULL) {
        error_format(error, "No OpenCL platform is installed. Install your GPU's driver.");
    } else {
        error_format(error,
                     "No OpenCL platform is installed: %s has no .icd file. Install your GPU's driver, or for the CPU "
                     "PoCL (Debian and Ubuntu: pocl-opencl-icd).",
                     vendors_location());
    }
}

void diagnose_empty_platform(cl_platform_id platform, cl_int code, gatun_error *error) {
    char name[GATUN_NAME_BYTES];
    if (info_text_into((info_subject){.platform = platform}, CL_PLATFORM_NAME, name, sizeof name, error) != GATUN_OK) {
        return;
    }
    if (strcmp(name, POCL_PLATFORM) != 0) {
        error_format(error,
                     "The platform %s lists no device: clGetDeviceIDs gave %s (%d). Check that its hardware is visible "
                     "to this process, or install pocl-opencl-icd for the CPU.",
                     name, error_code_name(code), code);
        return;
    }
    error_format(error,
                 "PoCL lists no device: clGetDeviceIDs gave %s (%d). It does so when it cannot write its cache, %s, as "
                 "under an unwritable HOME. Set POCL_CACHE_DIR to a writable folder.",
                 error_code_name(code), code, pocl_cache_folder());
}

gatun_status diagnose_pocl(gatun_error *error) {
    if (pocl_cache_check_build(error) != GATUN_OK) {
        return GATUN_NO_DEVICE;
    }
    if (!environment_has_program("ld")) {
        return FAIL(error, GATUN_NO_DEVICE,
                    "PoCL links each kernel with ld, which is not on the PATH. Install binutils, or add ld's folder to "
                    "the PATH.");
    }
    return GATUN_OK;
}
