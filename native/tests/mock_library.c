/* Stands for a loader that reads a folder of its own, for the driver that it finds there, for the LLVM that the driver
 * needs or the compiler that it opens late, and for a profiler that has nothing to do with them. ROLE says which. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static void handler(int number) {
    _Exit(number);
}

/* Each tells whether it could set a handler. */
bool mock_loader(void);
bool mock_driver(void);
bool mock_llvm(void);
bool mock_compiler(void);
bool mock_profiler(void);

bool ROLE(void) {
    struct sigaction before;
    struct sigaction after;
    (void)sigaction(SIGURG, &(struct sigaction){.sa_handler = handler}, &before);
    (void)sigaction(SIGURG, &before, &after);
    return after.sa_handler == handler;
}

#if defined(IS_mock_loader) || defined(IS_mock_driver)
static void require(bool holds, const char *expectation) {
    if (!holds) {
        (void)fprintf(stderr, "expected %s\n", expectation);
        _Exit(EXIT_FAILURE);
    }
}

static bool open_and_call(const char *library, const char *function) {
    bool (*found)(void) = __extension__(bool (*)(void)) dlsym(dlopen(library, RTLD_LAZY), function);
    require(found != NULL, function);
    return found();
}
#endif

#ifdef IS_mock_loader
cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    (void)num_entries;
    (void)platforms;
    require(open_and_call("libmock_driver.so", "mock_start"), "the driver to start");
    *num_platforms = 0;
    return 0;
}
#endif

#ifdef IS_mock_driver
bool mock_start(void) {
    require(!mock_driver(), "a guard on a driver that no known folder names");
    require(!mock_llvm(), "a guard on an LLVM that was loaded before its driver");
    require(!open_and_call("libmock_compiler.so", "mock_compiler"), "a guard on a compiler that is opened late");
    require(open_and_call("libmock_profiler.so", "mock_profiler"), "no guard on a library that the process had");
    require(dlsym(RTLD_DEFAULT, "mock_driver") != NULL, "a lookup to search its caller's own libraries");
    return true;
}
#endif
