/* Mapping and unmapping on a chosen queue, for callers who hold the context's lock. */
#ifndef GATUN_OPENCL_TRANSFER_H
#define GATUN_OPENCL_TRANSFER_H

#include "opencl/objects.h"

gatun_status transfer_map(gatun_buffer *buffer, uint64_t offset, uint64_t bytes, uint64_t access, queue_id id,
                          void **address, gatun_error *error);

gatun_status transfer_unmap(gatun_buffer *buffer, void *address, uint64_t bytes, uint64_t access, queue_id id,
                            gatun_error *error);

#endif
