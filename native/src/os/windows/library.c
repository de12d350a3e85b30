#include "os/library.h"

#include <windows.h>

/* It looks in the program's folder and the system's, and never in the working folder or on the PATH. */
void *library_open(const char *name) {
    return LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

void *library_if_open(const char *name) {
    return GetModuleHandleA(name);
}

void *library_of_process(void) {
    return GetModuleHandleA(NULL);
}

/* The system's own texts are in the user's language and code page. */
const char *library_failure(void) {
    switch (GetLastError()) {
    case ERROR_MOD_NOT_FOUND:
        return "it or a library that it needs is missing";
    case ERROR_BAD_EXE_FORMAT:
        return "it is damaged or for another processor";
    default:
        return "Windows refused it, or it failed to start";
    }
}

any_function library_function(void *library, const char *name) {
    return (any_function)GetProcAddress(library, name);
}
