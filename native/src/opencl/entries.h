/* The functions of the OpenCL back end that fill its table. */
#ifndef GATUN_OPENCL_ENTRIES_H
#define GATUN_OPENCL_ENTRIES_H

#include "core/backend.h"

gatun_status opencl_devices_list(uint64_t flags, gatun_device_info *devices, uint64_t capacity, uint64_t *count,
                                 gatun_error *error);
gatun_status opencl_context_create(gatun_context *context, uint64_t index, uint64_t threads, gatun_error *error);
void opencl_context_release(gatun_context *context);
gatun_status opencl_context_finish(gatun_context *context, gatun_error *error);
uint64_t opencl_context_backlog(gatun_context *context);
gatun_status opencl_buffer_create(gatun_buffer *buffer, gatun_error *error);
void opencl_buffer_release(gatun_buffer *buffer);
void opencl_buffer_recycle(gatun_buffer *buffer);
bool opencl_buffer_busy(gatun_buffer *buffer);
gatun_status opencl_buffer_wait(gatun_buffer *buffer, gatun_error *error);
gatun_status opencl_buffer_zero(gatun_buffer *buffer, uint64_t bytes, gatun_error *error);
gatun_status opencl_buffer_copy(uint64_t kind, gatun_buffer *from, uint64_t from_offset, gatun_buffer *to,
                                uint64_t to_offset, uint64_t bytes, gatun_error *error);
gatun_status opencl_buffer_map(gatun_buffer *buffer, uint64_t offset, uint64_t bytes, uint64_t access, void **address,
                               gatun_error *error);
gatun_status opencl_buffer_unmap(gatun_buffer *buffer, void *address, uint64_t bytes, uint64_t access,
                                 gatun_error *error);
gatun_status opencl_kernel_build(gatun_kernel *kernel, const gatun_build *build, gatun_error *error);
void opencl_kernel_release(gatun_kernel *kernel);
gatun_status opencl_kernel_binary(gatun_kernel *kernel, char *out, uint64_t capacity, uint64_t *bytes,
                                  gatun_error *error);
gatun_status opencl_kernel_parameter(gatun_kernel *kernel, uint64_t index, gatun_parameter *out, gatun_error *error);
gatun_status opencl_launch_queued(const gatun_launch *launch, gatun_error *error);
gatun_status opencl_launch_on_host(const gatun_launch *launch, const host_slot memory[], gatun_error *error);

#endif
