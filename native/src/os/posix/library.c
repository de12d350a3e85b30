#include "os/library.h"

#include <dlfcn.h>
#include <stddef.h>

void *library_open(const char *name) {
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

void *library_if_open(const char *name) {
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD);
}

void *library_of_process(void) {
    return dlopen(NULL, RTLD_LAZY);
}

const char *library_failure(void) {
    const char *reason = dlerror();
    return reason != NULL ? reason : "no reason given";
}

any_function library_function(void *library, const char *name) {
    return __extension__(any_function) dlsym(library, name);
}
