/* A stand-in for the OpenCL loader that forwards to the real one and fails on request. Tests link to it, or load it
 * into a JVM with LD_PRELOAD. It aborts on the release or use of an object that is not alive. */
#ifndef GATUN_TESTS_SHIM_H
#define GATUN_TESTS_SHIM_H

#include <stdint.h>

/* Makes the nth call of `function` ("" for any) from now fail with CL_OUT_OF_RESOURCES. An n of 0 fails none. A
 * failed clRelease function still releases. */
void shim_fail_call(const char *function, int64_t n);

/* Makes every call fail from the nth on. */
void shim_fail_calls_from(int64_t n);

/* The functions that the host layer uses, by index, and then "". */
const char *shim_function(int64_t index);

/* Makes the nth command after this call be accepted, skip its work and end in failure. An n of 0 fails none. */
void shim_fail_command(int64_t n);

/* The function of the first call or command that failed since it was requested, or "". */
const char *shim_failed_call(void);
const char *shim_failed_command(void);

/* The references that were created or retained and not yet released. */
int64_t shim_live_references(void);

/* All calls so far. */
int64_t shim_calls(void);

/* The calls of clBuildProgram so far. */
int64_t shim_builds(void);

/* Makes each clBuildProgram start by calling `task`, unless that is NULL. */
void shim_during_builds(void (*task)(void));

/* Gives every kernel a limit on its groups that is below the device's, and refuses larger launches. */
void shim_limit_groups(int64_t items);

/* Keeps the next launch from starting until shim_resume. */
void shim_hold_next_launch(void);
void shim_resume(void);

/* Describes every device as a GPU with memory of its own. It must precede the listing of devices. */
void shim_pretend_discrete(void);

/* Describes every device as a GPU that shares the host's memory, and refuses read-only pages where Intel's do. It must
 * precede the listing of devices. */
void shim_pretend_integrated(void);

/* Names every platform NVIDIA, whose lone launches get no event. It must precede the listing of devices. */
void shim_pretend_nvidia(void);

#endif
