/* Rewrites the table through which a loaded ELF library calls other libraries. */
#ifndef GATUN_OS_LINUX_IMPORTS_H
#define GATUN_OS_LINUX_IMPORTS_H

#include "os/library.h"

/* Makes an open library, and the dependencies that were loaded with it, call `replacement` instead of `function`. It
 * does nothing without glibc. */
void imports_redirect(void *library, const char *function, any_function replacement);

#endif
