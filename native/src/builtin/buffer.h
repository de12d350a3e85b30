/* Buffers, which are plain host memory. These fill the back end's table. */
#ifndef GATUN_BUILTIN_BUFFER_H
#define GATUN_BUILTIN_BUFFER_H

#include "core/backend.h"

gatun_status builtin_buffer_create(gatun_buffer *buffer, gatun_error *error);
void builtin_buffer_release(gatun_buffer *buffer);
gatun_status builtin_buffer_zero(gatun_buffer *buffer, uint64_t bytes, gatun_error *error);
gatun_status builtin_buffer_copy(uint64_t kind, gatun_buffer *from, uint64_t from_offset, gatun_buffer *to,
                                 uint64_t to_offset, uint64_t bytes, gatun_error *error);
gatun_status builtin_buffer_map(gatun_buffer *buffer, uint64_t offset, uint64_t bytes, uint64_t access, void **address,
                                gatun_error *error);
gatun_status builtin_buffer_unmap(gatun_buffer *buffer, void *address, uint64_t bytes, uint64_t access,
                                  gatun_error *error);

#endif
