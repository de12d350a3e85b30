/* The host's memory. */
#ifndef GATUN_OS_MEMORY_H
#define GATUN_OS_MEMORY_H

#include <stddef.h>
#include <stdint.h>

enum { MEMORY_ALIGNMENT = 128 };

uint64_t memory_physical_bytes(void);

/* Returns NULL on failure. A large block is fit for huge pages, and goes back to the system when it is freed. */
void *memory_allocate(size_t bytes);
void memory_free(void *block, size_t bytes);

/* Makes the C library give freed memory back to the system, where it does not do so unasked. */
void memory_trim(void);

/* Tells AddressSanitizer, if it is there, that only the start of a block may be touched. */
void memory_limit(void *block, size_t usable_bytes, size_t bytes);

#endif
