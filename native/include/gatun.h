/* Gatun's host layer: devices, memory, builds and launches. It knows no operator, never prints and never exits.
 *
 * A call that can fail returns a status and describes the failure in `error`; handles passed out are then NULL.
 * Every call is safe from any thread. The caller must not release an object while another thread's call uses it.
 * Commands are queued, and take effect on each buffer in the order submitted. */
#ifndef GATUN_H
#define GATUN_H

#include <stdint.h>

#define GATUN_MESSAGE_BYTES 1024
#define GATUN_NAME_BYTES 256
#define GATUN_MAX_ARGUMENTS 128
#define GATUN_VALUE_BYTES 4096
#define GATUN_HOST_SLOTS 4

typedef enum gatun_status {
    GATUN_OK = 0,
    GATUN_INVALID_ARGUMENT = 1,
    GATUN_NO_LOADER = 2,
    GATUN_NO_DEVICE = 3,
    GATUN_OUT_OF_MEMORY = 4,
    GATUN_BUILD_FAILED = 5,
    GATUN_DEVICE_FAILED = 6,
    GATUN_NO_DRIVER = 7
} gatun_status;

/* Names the OpenCL call and its code, or the bad value and its limit. */
typedef struct gatun_error {
    char message[GATUN_MESSAGE_BYTES];
} gatun_error;

typedef struct gatun_context gatun_context;
typedef struct gatun_buffer gatun_buffer; /* device memory, staging memory or an image */
typedef struct gatun_kernel gatun_kernel;

/* ---- Devices ---- */

#define GATUN_DEVICE_GPU 1
#define GATUN_DEVICE_CPU 2
#define GATUN_DEVICE_SHARES_HOST_MEMORY 4
#define GATUN_DEVICE_FP64 8
#define GATUN_DEVICE_IMAGES 16
#define GATUN_DEVICE_EXACT_DIVIDE_SQRT 32
#define GATUN_DEVICE_SUBNORMALS 64
#define GATUN_DEVICE_BUILT_IN 128

typedef struct gatun_device_info {
    uint64_t features; /* GATUN_DEVICE_ bits */
    uint64_t compute_units;
    uint64_t max_group_size;
    uint64_t local_bytes;
    uint64_t constant_bytes;
    uint64_t global_bytes;
    uint64_t max_buffer_bytes;
    uint64_t origin_alignment; /* in bytes, for a buffer argument's offset */
    uint64_t max_image_width;
    uint64_t max_image_height;
    char name[GATUN_NAME_BYTES];
    char platform[GATUN_NAME_BYTES];
    char driver[GATUN_NAME_BYTES];      /* platform version and driver version */
    char pci_address[GATUN_NAME_BYTES]; /* "0000:3b:00.0", or empty where the driver does not tell */
    char uuid[GATUN_NAME_BYTES];        /* 8-4-4-4-12 lower-case hexadecimal digits, or empty */
} gatun_device_info;

/* Leaves the drivers' signal imports alone; the handlers are still saved and restored. */
#define GATUN_LIST_NO_SIGNAL_GUARD 1

/* Describes the built-in device alone, and loads no driver. A CPU that cannot run its kernels is GATUN_NO_DEVICE. */
#define GATUN_LIST_BUILT_IN 2

/* Only a GPU is wanted, so no driver is loaded if all that are registered are known to be for CPUs. That is
 * GATUN_NO_DRIVER, or GATUN_NO_DEVICE if a GPU's driver is installed without being registered. */
#define GATUN_LIST_FOR_GPU 4

/* The built-in device's index for gatun_context_create. Every call on that device is finished when it returns. */
#define GATUN_BUILT_IN_INDEX 1024

/* Describes up to `capacity` usable devices of all platforms and sets *count to the number described. The first
 * successful call fixes the list for the life of the process. Finding none is GATUN_NO_DRIVER if no OpenCL driver is
 * installed at all, and otherwise GATUN_NO_LOADER or GATUN_NO_DEVICE; each comes with the likely cause and its remedy.
 * The process's signal handlers are the same during and after the call. */
gatun_status gatun_devices_list(uint64_t flags, gatun_device_info *devices, uint64_t capacity, uint64_t *count,
                                gatun_error *error);

/* ---- Contexts ---- */

/* Keeps each command's device time for gatun_context_timings. */
#define GATUN_CONTEXT_PROFILE 1

/* Opens the device at `index` of gatun_devices_list. Kernels, fills and copies on the device share one in-order
 * queue; uploads and downloads have a queue each, so they overlap kernels that do not touch their buffers. The number
 * of unfinished commands is bounded: at the bound, a call that queues another waits.
 *
 * `threads` is the most that one launch on the built-in device may use, the caller's included. OpenCL ignores it. */
gatun_status gatun_context_create(uint64_t index, uint64_t flags, uint64_t threads, gatun_context **out,
                                  gatun_error *error);

/* Waits for queued work, then frees the context with every buffer and kernel still in it. */
void gatun_context_release(gatun_context *context);

/* Waits for all work submitted before the call, while other threads may submit more.
 *
 * A queued command that fails is reported once, by the next wait of any kind. Every buffer that it, or a command
 * submitted after it, was to write is then lost: commands and waits on a lost buffer fail until it is recycled. */
gatun_status gatun_context_finish(gatun_context *context, gatun_error *error);

/* How many submitted commands have not finished. It does not wait for them. */
uint64_t gatun_context_backlog(gatun_context *context);

/* Tells the built-in device that the process has `cores`, and that `change` more threads are busy with long work, which
 * includes their launches. Returns how many are. A launch takes only its caller's share of the cores. */
uint64_t gatun_cores_occupy(uint64_t cores, int64_t change);

/* Gives the system what the C library has kept of freed memory, small buffers among it. It can take milliseconds. */
void gatun_trim_heap(void);

#define GATUN_COMMAND_LAUNCH 0
#define GATUN_COMMAND_FILL 1
#define GATUN_COMMAND_COPY 2
#define GATUN_COMMAND_UPLOAD 3
#define GATUN_COMMAND_DOWNLOAD 4
#define GATUN_COMMAND_MAP 5
#define GATUN_COMMAND_UNMAP 6

typedef struct gatun_timing {
    uint64_t command; /* GATUN_COMMAND_ */
    uint64_t detail;  /* a launch's tag; otherwise the bytes covered */
    uint64_t start_nanos;
    uint64_t end_nanos;
} gatun_timing;

/* Moves up to `capacity` timings of finished commands to `out` and returns how many. It does not wait. A caller who
 * empties the store after every call that queues or waits loses none. */
uint64_t gatun_context_timings(gatun_context *context, gatun_timing *out, uint64_t capacity);

/* ---- Memory ---- */

#define GATUN_MEMORY_DEVICE 0
#define GATUN_MEMORY_STAGING 1   /* pinned host memory, for gatun_buffer_copy only */
#define GATUN_MEMORY_IMAGE_F32 2 /* an RGBA image2d_t */
#define GATUN_MEMORY_IMAGE_F16 3

#define GATUN_ACCESS_READ 1
#define GATUN_ACCESS_WRITE 2

/* Allocates `width` bytes (`height` is 1), or an image of width x height pixels; the contents are unspecified. Device
 * memory is committed here, so that running out is GATUN_OUT_OF_MEMORY now and not a failure of later work. */
gatun_status gatun_buffer_create(gatun_context *context, uint64_t memory, uint64_t width, uint64_t height,
                                 gatun_buffer **out, gatun_error *error);

/* Frees an unmapped buffer once the work queued on it is done. */
void gatun_buffer_release(gatun_buffer *buffer);

/* Declares the contents unwanted, which makes a lost buffer usable again. */
void gatun_buffer_recycle(gatun_buffer *buffer);

/* Queues zeroing of the first `bytes` bytes (a multiple of 128) of device memory, or of a whole image. */
gatun_status gatun_buffer_zero(gatun_buffer *buffer, uint64_t bytes, gatun_error *error);

/* Queues a copy between two different buffers: an upload, a download, or a copy on the device. */
gatun_status gatun_buffer_copy(gatun_buffer *from, uint64_t from_offset, gatun_buffer *to, uint64_t to_offset,
                               uint64_t bytes, gatun_error *error);

/* Queues a mapping of device memory and sets *address, which is valid after gatun_buffer_wait. GATUN_ACCESS_WRITE
 * alone does not fetch the old contents. It waits for no kernel on other buffers. */
gatun_status gatun_buffer_map(gatun_buffer *buffer, uint64_t offset, uint64_t bytes, uint64_t access, uint64_t *address,
                              gatun_error *error);

/* Queues the end of the mapping at `address`. After a failure, a buffer that was mapped for writing is lost. */
gatun_status gatun_buffer_unmap(gatun_buffer *buffer, uint64_t address, uint64_t bytes, uint64_t access,
                                gatun_error *error);

/* The host address of staging memory, or of any buffer of the built-in device. The host may touch it whenever no queued
 * work does. */
uint64_t gatun_buffer_address(gatun_buffer *buffer);

/* Returns 1 while work queued on the buffer is unfinished, else 0. It does not wait. */
uint64_t gatun_buffer_busy(gatun_buffer *buffer);

/* Waits for the work submitted on this buffer, while other threads may submit more. */
gatun_status gatun_buffer_wait(gatun_buffer *buffer, gatun_error *error);

/* ---- Kernels ---- */

typedef struct gatun_build {
    const char *name;    /* of the kernel function */
    const char *options; /* for the compiler */
    const char *code;    /* OpenCL C, or what gatun_kernel_binary gave */
    uint64_t code_bytes;
    uint64_t is_binary;
    char *log; /* receives the build log on GATUN_BUILD_FAILED, cut to log_bytes */
    uint64_t log_bytes;
} gatun_build;

typedef struct gatun_kernel_info {
    uint64_t parameters;
    uint64_t max_group_size;
    uint64_t required_group[3]; /* zeros where the kernel requires none */
} gatun_kernel_info;

/* Builds one kernel, on a thread with a stack large enough for the compiler. A name that the program lacks is
 * GATUN_INVALID_ARGUMENT, and the message lists the names that it has.
 *
 * The built-in device ignores `code`, and finds a variant that was compiled into the library by its `name` and
 * `options`: " -DNAME=VALUE" for each define, in the order of its list. It has no binaries and describes no parameters.
 */
gatun_status gatun_kernel_build(gatun_context *context, const gatun_build *build, gatun_kernel **out,
                                gatun_kernel_info *info, gatun_error *error);

/* Frees a kernel once its queued launches are done. */
void gatun_kernel_release(gatun_kernel *kernel);

/* Sets *bytes to the size of the kernel's program binary, and copies it to `out` if it fits in `capacity`. */
gatun_status gatun_kernel_binary(gatun_kernel *kernel, char *out, uint64_t capacity, uint64_t *bytes,
                                 gatun_error *error);

/* A binary is only for contexts of the device that have the same key as the one that it came from. */
uint64_t gatun_context_binary_key(gatun_context *context);

#define GATUN_SPACE_PRIVATE 0
#define GATUN_SPACE_GLOBAL 1
#define GATUN_SPACE_CONSTANT 2
#define GATUN_SPACE_LOCAL 3

typedef struct gatun_parameter {
    uint64_t space;  /* GATUN_SPACE_ */
    uint64_t access; /* GATUN_ACCESS_ bits: a const or __constant pointer and a read_only image only read */
    char type[GATUN_NAME_BYTES];
    char name[GATUN_NAME_BYTES];
} gatun_parameter;

/* Describes one parameter of a kernel that was built from source with -cl-kernel-arg-info. */
gatun_status gatun_kernel_parameter(gatun_kernel *kernel, uint64_t index, gatun_parameter *out, gatun_error *error);

/* ---- Launches ---- */

#define GATUN_ARGUMENT_BUFFER 0 /* `buffer`, which may be NULL; with an `offset`, its `bytes` bytes from there */
#define GATUN_ARGUMENT_HOST 1   /* `bytes` bytes of host memory at the address in slot number `offset` */
#define GATUN_ARGUMENT_VALUE 2  /* `bytes` bytes at `offset` of the launch's values */
#define GATUN_ARGUMENT_LOCAL 3  /* `bytes` bytes of local memory */

typedef struct gatun_argument {
    uint32_t kind;   /* GATUN_ARGUMENT_ */
    uint32_t access; /* GATUN_ACCESS_ bits, for buffers and host memory */
    gatun_buffer *buffer;
    uint64_t offset;
    uint64_t bytes;
} gatun_argument;

typedef struct gatun_launch {
    gatun_kernel *kernel;
    uint64_t tag; /* comes back in gatun_timing */
    uint64_t dimensions;
    uint64_t global[3];
    uint64_t local[3]; /* zeros leave the choice to the driver */
    uint64_t argument_count;
    gatun_argument arguments[GATUN_MAX_ARGUMENTS];
    uint8_t values[GATUN_VALUE_BYTES];
} gatun_launch;

/* Queues a launch that has no host argument, and makes sure that the device starts on it without a later wait. More
 * local memory than the device has is GATUN_INVALID_ARGUMENT. */
gatun_status gatun_launch_queued(const gatun_launch *launch, gatun_error *error);

/* Runs a launch on host memory in place. On return, even with a failure, the device has finished with that memory and
 * what it wrote is visible. Slots may overlap on the built-in device alone; arguments may share one, with the same
 * size. The addresses are parameters, not fields, because a JVM keeps memory alive only for a call's own parameters. */
gatun_status gatun_launch_on_host(const gatun_launch *launch, void *slot0, void *slot1, void *slot2, void *slot3,
                                  gatun_error *error);

#endif
