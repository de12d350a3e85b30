/* The baseline for Gatun's latency: clEnqueueNDRangeKernel and clFinish, with no event and the arguments set once. */
#include "error.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char USAGE[] =
    "Usage: gatun_launch_latency [--device PART_OF_NAME] [--samples N]\n"
    "           [--source FILE --kernel NAME [--options TEXT] --global X[,Y[,Z]] [--local X[,Y[,Z]]] ARGUMENT...]\n"
    "An ARGUMENT is buffer:BYTES (filled with the float 1), null, local:BYTES, int:N, long:N, float:X, double:X or\n"
    "bytes:HEX. The device is the first GPU, or else the first one, unless it is named.\n"
    "Prints microseconds, separated by tabs, for an empty kernel and for the given one.";

enum { MAX_IDS = 32, MAX_SOURCE_BYTES = 1 << 22 };

typedef struct workload {
    const char *source;
    const char *name;
    const char *options;
    cl_uint dimensions;
    size_t global[3];
    size_t local[3];
    char **arguments; /* ends with NULL */
} workload;

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static _Noreturn void die(const char *problem, const char *detail) {
    (void)fprintf(stderr, "gatun_launch_latency: %s: %s\n", problem, detail);
    exit(EXIT_FAILURE);
}

static void check(const char *call, cl_int code) {
    if (code != CL_SUCCESS) {
        die(call, error_code_name(code));
    }
}

static long long parse_integer(const char *text) {
    char *end = NULL;
    long long value = strtoll(text, &end, 10);
    if (end == text || *end != '\0') {
        die("expected an integer", text);
    }
    return value;
}

static size_t parse_size(const char *text) {
    long long value = parse_integer(text);
    if (value < 1) {
        die("expected a positive size", text);
    }
    return (size_t)value;
}

static double parse_real(const char *text) {
    char *end = NULL;
    double value = strtod(text, &end);
    if (end == text || *end != '\0') {
        die("expected a number", text);
    }
    return value;
}

static cl_uint parse_grid(char *text, size_t sizes[3]) {
    cl_uint count = 0;
    for (const char *size = strsep(&text, ","); size != NULL; size = strsep(&text, ",")) {
        if (count == 3) {
            die("a grid has at most three sizes", size);
        }
        sizes[count++] = parse_size(size);
    }
    return count;
}

static size_t parse_hex(const char *text, unsigned char out[GATUN_VALUE_BYTES]) {
    size_t digits = strlen(text);
    if (digits % 2 != 0 || digits / 2 > GATUN_VALUE_BYTES || strspn(text, "0123456789abcdefABCDEF") != digits) {
        die("expected at most 4096 pairs of hexadecimal digits", text);
    }
    for (size_t i = 0; i < digits / 2; i++) {
        out[i] = (unsigned char)strtoul((char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16);
    }
    return digits / 2;
}

static const char *read_source(const char *path) {
    static char source[MAX_SOURCE_BYTES];
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        die("cannot open", path);
    }
    if (fread(source, 1, sizeof source, file) == sizeof source || ferror(file)) {
        die("expected a readable file under 4 MiB", path);
    }
    (void)fclose(file);
    return source;
}

static void open_device(const char *wanted) {
    gatun_error error;
    if (opencl_load(&error) != GATUN_OK) {
        die("cannot start", error.message);
    }
    cl_platform_id platforms[MAX_IDS];
    cl_uint platform_count = 0;
    check("clGetPlatformIDs", cl.GetPlatformIDs(MAX_IDS, platforms, &platform_count));
    bool have_gpu = false;
    for (cl_uint p = 0; p < platform_count && p < MAX_IDS; p++) {
        cl_device_id ids[MAX_IDS];
        cl_uint count = 0;
        (void)cl.GetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_IDS, ids, &count);
        for (cl_uint d = 0; d < count && d < MAX_IDS; d++) {
            char name[GATUN_MESSAGE_BYTES];
            cl_device_type type = 0;
            check("clGetDeviceInfo", cl.GetDeviceInfo(ids[d], CL_DEVICE_NAME, sizeof name, name, NULL));
            check("clGetDeviceInfo", cl.GetDeviceInfo(ids[d], CL_DEVICE_TYPE, sizeof type, &type, NULL));
            bool gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
            if (strcasestr(name, wanted) != NULL && (device == NULL || (gpu && !have_gpu))) {
                device = ids[d];
                have_gpu = gpu;
            }
        }
    }
    if (device == NULL) {
        die("no device matches", wanted);
    }
    cl_int code = CL_SUCCESS;
    context = cl.CreateContext(NULL, 1, &device, NULL, NULL, &code);
    check("clCreateContext", code);
    queue = cl.CreateCommandQueue(context, device, 0, &code);
    check("clCreateCommandQueue", code);
}

static cl_kernel build(const workload *work) {
    cl_int code = CL_SUCCESS;
    const char *source = work->source;
    cl_program program = cl.CreateProgramWithSource(context, 1, &source, NULL, &code);
    check("clCreateProgramWithSource", code);
    code = cl.BuildProgram(program, 1, &device, work->options, NULL, NULL);
    if (code != CL_SUCCESS) {
        static char log[1 << 16];
        (void)cl.GetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        die(error_code_name(code), log);
    }
    cl_kernel kernel = cl.CreateKernel(program, work->name, &code);
    check("clCreateKernel", code);
    return kernel;
}

/* Ones, because zeros would send a range-safe kernel down its slow path. */
static cl_mem buffer_of_ones(size_t bytes) {
    const cl_float one = 1;
    size_t padded = (bytes + sizeof one - 1) / sizeof one * sizeof one;
    cl_int code = CL_SUCCESS;
    cl_mem buffer = cl.CreateBuffer(context, CL_MEM_READ_WRITE, padded, NULL, &code);
    check("clCreateBuffer", code);
    check("clEnqueueFillBuffer", cl.EnqueueFillBuffer(queue, buffer, &one, sizeof one, 0, padded, 0, NULL, NULL));
    return buffer;
}

static void set_argument(cl_kernel kernel, cl_uint index, char *text) {
    const char *kind = strsep(&text, ":");
    const char *value = text != NULL ? text : "";
    cl_int code = CL_SUCCESS;
    if (strcmp(kind, "buffer") == 0 || strcmp(kind, "null") == 0) {
        cl_mem buffer = strcmp(kind, "buffer") == 0 ? buffer_of_ones(parse_size(value)) : NULL;
        code = cl.SetKernelArg(kernel, index, sizeof(cl_mem), (const void *)&buffer);
    } else if (strcmp(kind, "local") == 0) {
        code = cl.SetKernelArg(kernel, index, parse_size(value), NULL);
    } else if (strcmp(kind, "int") == 0) {
        code = cl.SetKernelArg(kernel, index, sizeof(cl_int), &(cl_int){(cl_int)parse_integer(value)});
    } else if (strcmp(kind, "long") == 0) {
        code = cl.SetKernelArg(kernel, index, sizeof(cl_long), &(cl_long){parse_integer(value)});
    } else if (strcmp(kind, "float") == 0) {
        code = cl.SetKernelArg(kernel, index, sizeof(cl_float), &(cl_float){(cl_float)parse_real(value)});
    } else if (strcmp(kind, "double") == 0) {
        code = cl.SetKernelArg(kernel, index, sizeof(cl_double), &(cl_double){parse_real(value)});
    } else if (strcmp(kind, "bytes") == 0) {
        unsigned char bytes[GATUN_VALUE_BYTES];
        code = cl.SetKernelArg(kernel, index, parse_hex(value, bytes), bytes);
    } else {
        die("expected buffer, null, local, int, long, float, double or bytes", kind);
    }
    check("clSetKernelArg", code);
}

static double launch_microseconds(const workload *work, cl_kernel kernel) {
    struct timespec start;
    struct timespec end;
    (void)clock_gettime(CLOCK_MONOTONIC, &start);
    check("clEnqueueNDRangeKernel", cl.EnqueueNDRangeKernel(queue, kernel, work->dimensions, NULL, work->global,
                                                            work->local[0] != 0 ? work->local : NULL, 0, NULL, NULL));
    check("clFinish", cl.Finish(queue));
    (void)clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)(end.tv_sec - start.tv_sec) * 1e6 + (double)(end.tv_nsec - start.tv_nsec) / 1e3;
}

static int ascending(const void *left, const void *right) {
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

static void measure(const workload *work, size_t count) {
    cl_kernel kernel = build(work);
    for (cl_uint i = 0; work->arguments[i] != NULL; i++) {
        set_argument(kernel, i, work->arguments[i]);
    }
    double *samples = calloc(count, sizeof *samples);
    if (samples == NULL) {
        die("out of memory", "--samples");
    }
    for (size_t warm_up = 0; warm_up <= count / 4; warm_up++) {
        (void)launch_microseconds(work, kernel);
    }
    for (size_t i = 0; i < count; i++) {
        samples[i] = launch_microseconds(work, kernel);
    }
    qsort(samples, count, sizeof *samples, ascending);
    printf("%s\t%.2f\t%.2f\t%.2f\n", work->name, samples[count / 2], samples[count * 99 / 100],
           samples[count * 999 / 1000]);
    free(samples);
}

int main(int argc, char **argv) {
    static const struct option options[] = {
        {"device", required_argument, NULL, 'd'},  {"samples", required_argument, NULL, 'n'},
        {"source", required_argument, NULL, 's'},  {"kernel", required_argument, NULL, 'k'},
        {"options", required_argument, NULL, 'o'}, {"global", required_argument, NULL, 'g'},
        {"local", required_argument, NULL, 'l'},   {0},
    };
    const char *wanted = "";
    size_t samples = 20000;
    workload given = {.options = ""};
    for (int option = 0; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        switch (option) {
        case 'd':
            wanted = optarg;
            break;
        case 'n':
            samples = parse_size(optarg);
            break;
        case 's':
            given.source = read_source(optarg);
            break;
        case 'k':
            given.name = optarg;
            break;
        case 'o':
            given.options = optarg;
            break;
        case 'g':
            given.dimensions = parse_grid(optarg, given.global);
            break;
        case 'l':
            (void)parse_grid(optarg, given.local);
            break;
        default:
            die("bad option", USAGE);
        }
    }
    given.arguments = argv + optind;
    bool described = given.source != NULL || given.name != NULL || given.dimensions != 0 || optind < argc;
    if (described && (given.source == NULL || given.name == NULL || given.dimensions == 0)) {
        die("a kernel needs --source, --kernel and --global", USAGE);
    }

    open_device(wanted);
    printf("kernel\tp50_us\tp99_us\tp99.9_us\n");
    measure(&(workload){"kernel void empty(void) {}", "empty", "", 1, {1}, {1}, (char *[]){NULL}}, samples);
    if (described) {
        measure(&given, samples);
    }
    return EXIT_SUCCESS;
}
