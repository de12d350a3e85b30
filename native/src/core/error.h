/* The text of failures. */
#ifndef GATUN_CORE_ERROR_H
#define GATUN_CORE_ERROR_H

#include "core/api.h"

#include <inttypes.h>

__attribute__((format(printf, 2, 3))) void error_format(gatun_error *error, const char *format, ...);

/* Describes a failure, and evaluates to `status`. */
#define FAIL(error, status, ...) (error_format(error, __VA_ARGS__), (status))

static inline gatun_status error_no_host_memory(gatun_error *error) {
    return FAIL(error, GATUN_OUT_OF_MEMORY, "The host is out of memory");
}

#endif
