/* The baseline for Gatun's latency: clEnqueueNDRangeKernel and clFinish, with no event and the arguments set once. */
#include "command_line.h"
#include "workload.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static const char USAGE[] =
    "Usage: gatun_launch_latency [--device PART_OF_NAME] [--samples N | --startup BINARY_FILE]\n"
    "           [--source FILE --kernel NAME [--options TEXT] --global X[,Y[,Z]] [--local X[,Y[,Z]]] ARGUMENT...]\n"
    "An ARGUMENT is buffer:BYTES (filled with the float 1), null, local:BYTES, int:N, long:N, float:X, double:X or\n"
    "bytes:HEX. The device is the first GPU, or else the first one, unless it is named.\n"
    "Prints microseconds, separated by tabs, for an empty kernel and for the given one.\n"
    "With --startup it prints the milliseconds to one first result, from the binary in that file, which the first run "
    "saves.";

static double microseconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int ascending(const void *left, const void *right) {
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

static void measure(workload *work, size_t count) {
    workload_prepare(work);
    double *samples = calloc(count, sizeof *samples);
    if (samples == NULL) {
        die("out of memory", "--samples");
    }
    for (size_t warm_up = 0; warm_up <= count / 4; warm_up++) {
        workload_run(work);
    }
    for (size_t i = 0; i < count; i++) {
        double start = microseconds();
        workload_run(work);
        samples[i] = microseconds() - start;
    }
    qsort(samples, count, sizeof *samples, ascending);
    printf("%s\t%.2f\t%.2f\t%.2f\n", work->name, samples[count / 2], samples[count * 99 / 100],
           samples[count * 999 / 1000]);
    free(samples);
}

static void measure_start_up(workload *work, const char *binary_file, double start) {
    work->is_binary = access(binary_file, F_OK) == 0;
    if (work->is_binary) {
        work->code = read_file(binary_file, &work->code_bytes);
    }
    workload_prepare(work);
    workload_run(work);
    workload_read_last_buffer(work);
    printf("%.2f\n", (microseconds() - start) / 1e3);
    if (!work->is_binary) {
        workload_save_binary(work, binary_file);
    }
}

int main(int argc, char **argv) {
    static const struct option options[] = {
        {"device", required_argument, NULL, 'd'},
        {"samples", required_argument, NULL, 'n'},
        {"source", required_argument, NULL, 's'},
        {"kernel", required_argument, NULL, 'k'},
        {"options", required_argument, NULL, 'o'},
        {"global", required_argument, NULL, 'g'},
        {"local", required_argument, NULL, 'l'},
        {"startup", required_argument, NULL, 'b'},
        {0},
    };
    double start = microseconds();
    const char *binary_file = NULL;
    const char *wanted = "";
    size_t samples = 20000;
    workload given = {.options = ""};
    for (int option = 0; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        switch (option) {
        case 'd':
            wanted = optarg;
            break;
        case 'b':
            binary_file = optarg;
            break;
        case 'n':
            samples = parse_size(optarg);
            break;
        case 's':
            given.code = read_file(optarg, &given.code_bytes);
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
    bool described =
        given.code != NULL || given.name != NULL || given.dimensions != 0 || optind < argc || binary_file != NULL;
    if (described && (given.code == NULL || given.name == NULL || given.dimensions == 0)) {
        die("a kernel needs --source, --kernel and --global", USAGE);
    }

    open_device(wanted);
    if (binary_file != NULL) {
        measure_start_up(&given, binary_file, start);
        return EXIT_SUCCESS;
    }
    printf("kernel\tp50_us\tp99_us\tp99.9_us\n");
    measure(&(workload){.code = "kernel void empty(void) {}",
                        .name = "empty",
                        .options = "",
                        .dimensions = 1,
                        .global = {1},
                        .local = {1},
                        .arguments = (char *[]){NULL}},
            samples);
    if (described) {
        measure(&given, samples);
    }
    return EXIT_SUCCESS;
}
