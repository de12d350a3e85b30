#include "opencl/driver/loader.h"

#include "core/error.h"
#include "os/library.h"
#include "os/vendors.h"

opencl_functions cl;

gatun_status opencl_load(gatun_error *error) {
    /* A preloaded implementation, such as Oclgrind, comes first, as it would for a program linked to the loader. */
    void *library = library_of_process();
    if (library == NULL || library_function(library, "clGetPlatformIDs") == NULL) {
        library = library_open(vendors_loader_name());
    }
    if (library == NULL && vendors_location() == NULL) {
        return FAIL(error, GATUN_NO_LOADER, "No OpenCL loader: %s does not load (%s). It comes with a GPU's driver.",
                    vendors_loader_name(), library_failure());
    }
    if (library == NULL) {
        return FAIL(error, GATUN_NO_LOADER,
                    "No OpenCL loader: %s. Install one (Debian and Ubuntu: ocl-icd-libopencl1) and a driver: your "
                    "GPU's, or pocl-opencl-icd for the CPU.",
                    library_failure());
    }
    return opencl_bind(library, error);
}

gatun_status opencl_bind(void *library, gatun_error *error) {
    const char *missing = NULL;
#define FIND(name)                                                                                                     \
    cl.name = (__typeof__(cl.name))library_function(library, "cl" #name);                                              \
    missing = cl.name == NULL ? "cl" #name : missing;
    OPENCL_FUNCTIONS(FIND)
#undef FIND
    if (missing != NULL) {
        return FAIL(error, GATUN_NO_LOADER,
                    "The OpenCL loader lacks %s. Install one for OpenCL 1.2 or later (Debian and Ubuntu: "
                    "ocl-icd-libopencl1).",
                    missing);
    }
    return GATUN_OK;
}
