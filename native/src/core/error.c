#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_format(gatun_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it misses va_start in all but the first file of a run */
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
