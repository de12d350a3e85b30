#include "opencl/backend.h"

#include "opencl/entries.h"
#include "opencl/objects.h"

const backend opencl_backend = {
    .context_bytes = sizeof(context_state),
    .buffer_bytes = sizeof(buffer_state),
    .kernel_bytes = sizeof(kernel_state),
    .devices_list = opencl_devices_list,
    .context_create = opencl_context_create,
    .context_release = opencl_context_release,
    .context_finish = opencl_context_finish,
    .context_backlog = opencl_context_backlog,
    .buffer_create = opencl_buffer_create,
    .buffer_release = opencl_buffer_release,
    .buffer_recycle = opencl_buffer_recycle,
    .buffer_busy = opencl_buffer_busy,
    .buffer_wait = opencl_buffer_wait,
    .buffer_zero = opencl_buffer_zero,
    .buffer_copy = opencl_buffer_copy,
    .buffer_map = opencl_buffer_map,
    .buffer_unmap = opencl_buffer_unmap,
    .kernel_build = opencl_kernel_build,
    .kernel_release = opencl_kernel_release,
    .kernel_binary = opencl_kernel_binary,
    .kernel_parameter = opencl_kernel_parameter,
    .launch_queued = opencl_launch_queued,
    .launch_on_host = opencl_launch_on_host,
};
