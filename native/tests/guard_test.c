/* The first loader on the library path is the one of mock_library.c, which makes most of the checks. */
#include "os/library.h"
#include "support.h"

int main(void) {
    CHECK(library_open("libLLVM-mock.so") != NULL && library_open("libmock_profiler.so") != NULL);
    /* That loader lists no platform, so this device is from the system's. */
    gatun_context_release(open_context(0));
    CHECK(library_if_open("libmock_compiler.so") != NULL);
    return 0;
}
