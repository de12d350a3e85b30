#include "os/exit_handlers.h"

#include "os/linux/imports.h"

#include <stdlib.h>

/* The C++ ABI's form of atexit, which no C header declares. */
int abi_atexit(void (*destructor)(void *), void *object, void *library) __asm__("__cxa_atexit");

static void (*_Atomic first)(void);

void exit_handler_add(void (*handler)(void)) {
    (void)atexit(handler);
}

static int add_and_overtake(void (*destructor)(void *), void *object, void *library) {
    int result = abi_atexit(destructor, object, library);
    exit_handler_add(first);
    return result;
}

void exit_handler_keep_first(void *library, void (*handler)(void)) {
    first = handler;
    imports_redirect(library, "__cxa_atexit", (any_function)add_and_overtake);
}
