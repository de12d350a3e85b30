#include "shim.h"

#include "opencl/driver/loader.h"
#include "os/library.h"
#include "os/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FAULT = CL_OUT_OF_RESOURCES, MAX_REFERENCES = 1 << 14 };

static opencl_functions real;
static __typeof__(clEnqueueMarkerWithWaitList) *enqueue_marker;
static __typeof__(clCreateUserEvent) *create_user_event;
static __typeof__(clSetUserEventStatus) *set_user_event_status;

typedef struct fault {
    char function[64]; /* empty for any */
    int64_t countdown;
    int64_t repeats;
    const char *first;
} fault;

static mutex lock = MUTEX_INITIALIZER;
static fault call_fault = {.first = ""};
static fault command_fault = {.first = ""};
static int64_t calls;
static bool discrete;
static bool integrated;
static bool nvidia;
static _Atomic int64_t builds;
static void (*build_task)(void);
static size_t group_limit = SIZE_MAX;
static bool unwatched_failure; /* of a command without an event */
static bool hold_next;
static cl_event hold;
static cl_context newest_context;

static size_t reference_count;
static struct {
    const void *object;
    bool failed;
} references[MAX_REFERENCES];

static void die(const char *reason) {
    (void)fprintf(stderr, "OpenCL shim: %s\n", reason);
    abort();
}

static void load_real(void) {
    void *loader = library_open("libOpenCL.so.1");
    if (loader == NULL) {
        die(library_failure());
    }
#define FIND(variable, name) variable = (__typeof__(variable))library_function(loader, name);
#define FIND_LISTED(name) FIND(real.name, "cl" #name)
    OPENCL_FUNCTIONS(FIND_LISTED)
    FIND(enqueue_marker, "clEnqueueMarkerWithWaitList")
    FIND(create_user_event, "clCreateUserEvent")
    FIND(set_user_event_status, "clSetUserEventStatus")
}

/* ---- Faults ---- */

static void arm(fault *plan, const char *function, int64_t n, int64_t count) {
    mutex_lock(&lock);
    *plan = (fault){.countdown = n, .repeats = n > 0 ? count : 0, .first = ""};
    (void)snprintf(plan->function, sizeof plan->function, "%s", function);
    mutex_unlock(&lock);
}

static bool strikes(fault *plan, const char *function) {
    mutex_lock(&lock);
    if (real.Flush == NULL) {
        load_real();
    }
    calls += plan == &call_fault;
    bool matches = plan->function[0] == '\0' || strcmp(plan->function, function) == 0;
    bool now = matches && --plan->countdown <= 0 && plan->repeats > 0;
    if (now) {
        plan->repeats--;
        plan->first = plan->first[0] != '\0' ? plan->first : function;
    }
    mutex_unlock(&lock);
    return now;
}

#define CALL_FAILS() strikes(&call_fault, __func__)
#define COMMAND_FAILS() strikes(&command_fault, __func__)

void shim_fail_call(const char *function, int64_t n) {
    arm(&call_fault, function, n, 1);
}

void shim_fail_calls_from(int64_t n) {
    arm(&call_fault, "", n, INT64_MAX);
}

const char *shim_function(int64_t index) {
#define NAME(function) "cl" #function,
    static const char *const names[] = {OPENCL_FUNCTIONS(NAME) ""};
    return names[index];
}

void shim_fail_command(int64_t n) {
    arm(&command_fault, "", n, 1);
}

const char *shim_failed_call(void) {
    return call_fault.first;
}

const char *shim_failed_command(void) {
    return command_fault.first;
}

int64_t shim_calls(void) {
    return calls;
}

int64_t shim_builds(void) {
    return builds;
}

void shim_during_builds(void (*task)(void)) {
    build_task = task;
}

void shim_limit_groups(int64_t items) {
    group_limit = (size_t)items;
}

void shim_pretend_discrete(void) {
    discrete = true;
}

void shim_pretend_integrated(void) {
    integrated = true;
}

void shim_pretend_nvidia(void) {
    nvidia = true;
}

void shim_hold_next_launch(void) {
    hold = create_user_event(newest_context, NULL);
    hold_next = true;
}

void shim_resume(void) {
    (void)set_user_event_status(hold, CL_COMPLETE);
    (void)real.ReleaseEvent(hold);
}

/* ---- References ---- */

static size_t find(const void *object) {
    for (size_t i = reference_count; i-- > 0;) {
        if (references[i].object == object) {
            return i;
        }
    }
    die("an object was used or released after its last release");
    return 0;
}

static void add_reference(const void *object, bool failed) {
    mutex_lock(&lock);
    if (reference_count == MAX_REFERENCES) {
        die("too many objects are alive");
    }
    references[reference_count].object = object;
    references[reference_count++].failed = failed;
    mutex_unlock(&lock);
}

static void drop_reference(const void *object) {
    mutex_lock(&lock);
    size_t index = find(object);
    references[index] = references[--reference_count];
    mutex_unlock(&lock);
}

static bool has_failed(cl_event event) {
    mutex_lock(&lock);
    bool failed = references[find(event)].failed;
    mutex_unlock(&lock);
    return failed;
}

static bool is_failure_pending(void) {
    bool pending = false;
    mutex_lock(&lock);
    for (size_t i = 0; i < reference_count; i++) {
        pending |= references[i].failed;
    }
    mutex_unlock(&lock);
    return pending;
}

int64_t shim_live_references(void) {
    return (int64_t)reference_count;
}

static void *created(void *object) {
    if (object != NULL) {
        add_reference(object, false);
    }
    return object;
}

static void *refuse(cl_int *code) {
    *code = FAULT;
    return NULL;
}

static cl_int enqueued(cl_int code, const cl_event *event, bool failed) {
    if (code == CL_SUCCESS && event != NULL) {
        add_reference(*event, failed);
    }
    return code;
}

/* ---- The entry points ---- */

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses) */

#define PLAIN(name, parameters, ...)                                                                                   \
    cl_int cl##name parameters {                                                                                       \
        return CALL_FAILS() ? FAULT : real.name(__VA_ARGS__);                                                          \
    }

#define CREATE(type, name, parameters, ...)                                                                            \
    type cl##name parameters {                                                                                         \
        return CALL_FAILS() ? refuse(code) : created(real.name(__VA_ARGS__, code));                                    \
    }

#define RELEASE(name, type)                                                                                            \
    cl_int cl##name(type object) {                                                                                     \
        drop_reference(object);                                                                                        \
        cl_int code = real.name(object);                                                                               \
        return CALL_FAILS() ? FAULT : code;                                                                            \
    }

#define EVENTS cl_uint waits, const cl_event *wait_list, cl_event *event
#define ANSWER cl_uint what, size_t room, void *out, size_t *size

#define ENQUEUE(name, parameters, ...)                                                                                 \
    cl_int cl##name parameters {                                                                                       \
        if (CALL_FAILS()) {                                                                                            \
            return FAULT;                                                                                              \
        }                                                                                                              \
        if (COMMAND_FAILS()) {                                                                                         \
            return enqueued(enqueue_marker(queue, waits, wait_list, event), event, true);                              \
        }                                                                                                              \
        return enqueued(real.name(queue, __VA_ARGS__, waits, wait_list, event), event, false);                         \
    }

/* clang-format off */
PLAIN(Flush, (cl_command_queue queue), queue)
PLAIN(GetDeviceIDs, (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids, cl_uint *count),
      platform, type, room, ids, count)
PLAIN(GetEventProfilingInfo, (cl_event event, ANSWER), event, what, room, out, size)
PLAIN(GetKernelArgInfo, (cl_kernel kernel, cl_uint index, ANSWER), kernel, index, what, room, out, size)
PLAIN(GetKernelInfo, (cl_kernel kernel, ANSWER), kernel, what, room, out, size)
PLAIN(GetPlatformIDs, (cl_uint room, cl_platform_id *ids, cl_uint *count), room, ids, count)
PLAIN(GetProgramBuildInfo, (cl_program program, cl_device_id id, ANSWER), program, id, what, room, out, size)
PLAIN(GetProgramInfo, (cl_program program, ANSWER), program, what, room, out, size)
PLAIN(SetMemObjectDestructorCallback, (cl_mem buffer, void (*notify)(cl_mem, void *), void *data), buffer, notify, data)
PLAIN(SetKernelArg, (cl_kernel kernel, cl_uint index, size_t bytes, const void *value), kernel, index, bytes, value)

CREATE(cl_command_queue, CreateCommandQueue, (cl_context context, cl_device_id id, cl_bitfield flags, cl_int *code),
       newest_context = context, id, flags)
CREATE(cl_context, CreateContext, (const cl_context_properties *properties, cl_uint count, const cl_device_id *ids,
                                   void (*notify)(const char *, const void *, size_t, void *), void *data,
                                   cl_int *code), properties, count, ids, notify, data)
CREATE(cl_mem, CreateImage, (cl_context context, cl_mem_flags flags, const cl_image_format *format,
                             const cl_image_desc *shape, void *host, cl_int *code), context, flags, format, shape, host)
CREATE(cl_kernel, CreateKernel, (cl_program program, const char *name, cl_int *code), program, name)
CREATE(cl_program, CreateProgramWithBinary, (cl_context context, cl_uint count, const cl_device_id *ids,
                                             const size_t *sizes, const unsigned char **binaries, cl_int *states,
                                             cl_int *code), context, count, ids, sizes, binaries, states)
CREATE(cl_program, CreateProgramWithSource, (cl_context context, cl_uint count, const char **texts, const size_t *sizes,
                                             cl_int *code), context, count, texts, sizes)
CREATE(cl_mem, CreateSubBuffer, (cl_mem parent, cl_mem_flags flags, cl_uint type, const void *region, cl_int *code),
       parent, flags, type, region)

RELEASE(ReleaseCommandQueue, cl_command_queue)
RELEASE(ReleaseContext, cl_context)
RELEASE(ReleaseEvent, cl_event)
RELEASE(ReleaseKernel, cl_kernel)
RELEASE(ReleaseMemObject, cl_mem)
RELEASE(ReleaseProgram, cl_program)

ENQUEUE(EnqueueCopyBuffer, (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                            size_t bytes, EVENTS), from, to, from_offset, to_offset, bytes)
ENQUEUE(EnqueueFillBuffer, (cl_command_queue queue, cl_mem to, const void *pattern, size_t pattern_bytes, size_t offset,
                            size_t bytes, EVENTS), to, pattern, pattern_bytes, offset, bytes)
ENQUEUE(EnqueueFillImage, (cl_command_queue queue, cl_mem to, const void *colour, const size_t *origin,
                           const size_t *region, EVENTS), to, colour, origin, region)
ENQUEUE(EnqueueMigrateMemObjects, (cl_command_queue queue, cl_uint count, const cl_mem *buffers, cl_bitfield flags,
                                   EVENTS), count, buffers, flags)
ENQUEUE(EnqueueReadBuffer, (cl_command_queue queue, cl_mem from, cl_bool blocks, size_t offset, size_t bytes, void *to,
                            EVENTS), from, blocks, offset, bytes, to)
ENQUEUE(EnqueueWriteBuffer, (cl_command_queue queue, cl_mem to, cl_bool blocks, size_t offset, size_t bytes,
                             const void *from, EVENTS), to, blocks, offset, bytes, from)
/* clang-format on */

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
                      void (*notify)(cl_program, void *), void *data) {
    builds++;
    if (build_task != NULL) {
        build_task();
    }
    return CALL_FAILS() ? FAULT : real.BuildProgram(program, count, ids, options, notify, data);
}

/* It writes the first byte's own value, through the system so that a refusal is no crash. */
static bool is_writable(void *address) {
    int ends[2];
    if (pipe(ends) != 0) {
        die("no pipe");
    }
    bool writable = write(ends[1], address, 1) == 1 && read(ends[0], address, 1) == 1;
    (void)close(ends[0]);
    (void)close(ends[1]);
    return writable;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host, cl_int *code) {
    bool stays = (flags & CL_MEM_READ_ONLY) != 0 && (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY)) != 0;
    if (CALL_FAILS() || (integrated && host != NULL && !stays && !is_writable(host))) {
        return refuse(code);
    }
    return created(real.CreateBuffer(context, flags, bytes, host, code));
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id id, ANSWER) {
    cl_int code = CALL_FAILS() ? FAULT : real.GetKernelWorkGroupInfo(kernel, id, what, room, out, size);
    if (code == CL_SUCCESS && what == CL_KERNEL_WORK_GROUP_SIZE && *(size_t *)out > group_limit) {
        *(size_t *)out = group_limit;
    }
    return code;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *origin,
                              const size_t *global, const size_t *local, EVENTS) {
    if (CALL_FAILS()) {
        return FAULT;
    }
    size_t group = 1;
    for (cl_uint axis = 0; axis < dimensions && local != NULL; axis++) {
        group *= local[axis];
    }
    if (group > group_limit) {
        return CL_INVALID_WORK_GROUP_SIZE;
    }
    if (hold_next) {
        hold_next = false;
        (void)enqueue_marker(queue, 1, &hold, NULL);
    }
    bool fails = COMMAND_FAILS();
    unwatched_failure = fails && event == NULL;
    /* As on a real driver, no kernel runs on what a failed command left behind. Unlike there, it claims success. */
    if (fails || is_failure_pending()) {
        return enqueued(enqueue_marker(queue, waits, wait_list, event), event, fails);
    }
    return enqueued(
        real.EnqueueNDRangeKernel(queue, kernel, dimensions, origin, global, local, waits, wait_list, event), event,
        false);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, EVENTS) {
    bool failed = unwatched_failure;
    unwatched_failure = false;
    return CALL_FAILS() ? FAULT : enqueued(enqueue_marker(queue, waits, wait_list, event), event, failed);
}

cl_int clFinish(cl_command_queue queue) {
    bool failed = CALL_FAILS() || unwatched_failure;
    unwatched_failure = false;
    cl_int code = real.Finish(queue);
    return failed ? FAULT : code;
}

cl_int clGetPlatformInfo(cl_platform_id platform, ANSWER) {
    static const char NVIDIA[] = "NVIDIA";
    cl_int code = CALL_FAILS() ? FAULT : real.GetPlatformInfo(platform, what, room, out, size);
    if (code == CL_SUCCESS && nvidia && what == CL_PLATFORM_NAME && room >= sizeof NVIDIA) {
        memcpy(out, NVIDIA, sizeof NVIDIA);
    }
    return code;
}

/* A failed mapping or unmapping still takes place, so that the driver's own count of mappings stays right. */
void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset,
                         size_t bytes, EVENTS, cl_int *code) {
    if (CALL_FAILS()) {
        return refuse(code);
    }
    void *address = real.EnqueueMapBuffer(queue, buffer, blocks, flags, offset, bytes, waits, wait_list, event, code);
    (void)enqueued(*code, event, event != NULL && COMMAND_FAILS());
    return address;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *address, EVENTS) {
    if (CALL_FAILS()) {
        return FAULT;
    }
    return enqueued(real.EnqueueUnmapMemObject(queue, buffer, address, waits, wait_list, event), event,
                    COMMAND_FAILS());
}

cl_int clRetainEvent(cl_event event) {
    if (CALL_FAILS()) {
        return FAULT;
    }
    add_reference(event, has_failed(event));
    return real.RetainEvent(event);
}

cl_int clGetEventInfo(cl_event event, ANSWER) {
    bool failed = has_failed(event);
    cl_int code = CALL_FAILS() ? FAULT : real.GetEventInfo(event, what, room, out, size);
    if (code == CL_SUCCESS && failed && what == CL_EVENT_COMMAND_EXECUTION_STATUS && *(cl_int *)out == CL_COMPLETE) {
        *(cl_int *)out = FAULT;
    }
    return code;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
    bool failed = false;
    for (cl_uint i = 0; i < count; i++) {
        failed |= has_failed(events[i]);
    }
    cl_int code = CALL_FAILS() ? FAULT : real.WaitForEvents(count, events);
    return code == CL_SUCCESS && failed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : code;
}

cl_int clGetDeviceInfo(cl_device_id id, ANSWER) {
    cl_int code = CALL_FAILS() ? FAULT : real.GetDeviceInfo(id, what, room, out, size);
    if (code == CL_SUCCESS && (discrete || integrated) && what == CL_DEVICE_TYPE) {
        *(cl_device_type *)out = CL_DEVICE_TYPE_GPU;
    } else if (code == CL_SUCCESS && (discrete || integrated) && what == CL_DEVICE_HOST_UNIFIED_MEMORY) {
        *(cl_bool *)out = integrated;
    }
    return code;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses) */
