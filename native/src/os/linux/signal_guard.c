#include "os/signal_guard.h"

#include "os/linux/imports.h"

#include <signal.h>
#include <stddef.h>

static int query_only(int number, const struct sigaction *ignored, struct sigaction *current) {
    (void)ignored;
    return sigaction(number, NULL, current);
}

void signal_guard_install(void *library) {
    imports_redirect(library, "sigaction", (any_function)query_only);
}
