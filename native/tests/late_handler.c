#include "late_handler.h"

#include <stddef.h>

int register_destructor(void (*destructor)(void *), void *object, void *library) __asm__("__cxa_atexit");

void late_handler_add(void (*destructor)(void *)) {
    (void)register_destructor(destructor, NULL, NULL);
}
