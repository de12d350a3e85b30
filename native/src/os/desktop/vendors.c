/* Windows and macOS find their drivers themselves, and have no .icd files. */
#include "os/vendors.h"

#include <stddef.h>

const char *vendors_loader_name(void) {
#ifdef _WIN32
    return "OpenCL.dll";
#else
    return "/System/Library/Frameworks/OpenCL.framework/OpenCL";
#endif
}

const char *vendors_location(void) {
    return NULL;
}

void vendors_each(void (*visit)(const char *library, void *state), void *state) {
    (void)visit, (void)state;
}

void *vendors_system_loader(void) {
    return NULL;
}
