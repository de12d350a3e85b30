/* Chooses the back end. Every later call finds it through its handle. */
#include "builtin/backend.h"
#include "core/context.h"
#include "opencl/backend.h"

gatun_status gatun_devices_list(uint64_t flags, gatun_device_info *devices, uint64_t capacity, uint64_t *count,
                                gatun_error *error) {
    const backend *chosen = (flags & GATUN_LIST_BUILT_IN) != 0 ? &builtin_backend : &opencl_backend;
    return chosen->devices_list(flags, devices, capacity, count, error);
}

gatun_status gatun_context_create(uint64_t index, uint64_t flags, uint64_t threads, gatun_context **out,
                                  gatun_error *error) {
    const backend *chosen = index == GATUN_BUILT_IN_INDEX ? &builtin_backend : &opencl_backend;
    return context_create(chosen, index, flags, threads, out, error);
}
