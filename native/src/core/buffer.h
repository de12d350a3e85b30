/* The life of a buffer, and the checks of commands on it. */
#ifndef GATUN_CORE_BUFFER_H
#define GATUN_CORE_BUFFER_H

#include "core/backend.h"

/* Fails unless the buffer is not an image and holds `bytes` bytes, at least one, at `offset`. */
gatun_status buffer_check_range(const gatun_buffer *buffer, uint64_t offset, uint64_t bytes, gatun_error *error);

#endif
