/* PoCL's folder is damaged or full. Other drivers must not notice. */
#include "opencl/driver/pocl_cache.h"
#include "support.h"

#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char ADD[] = "kernel void add(global int *in, global int *out, int amount) {\n"
                          "    out[get_global_id(0)] = get_global_id(0) + amount;\n"
                          "}";

enum { NOT_POCL = 77 };

static char folder[] = "pocl-XXXXXX";
static int code_files;

static bool is_pocl(void) {
    return strstr(test_device()->platform, "Portable") != NULL && (test_device()->features & GATUN_DEVICE_CPU) != 0;
}

static gatun_status build_add(gatun_context *context, const char *source, gatun_kernel **add) {
    gatun_build build = source_build(source, "add");
    gatun_kernel_info info;
    return gatun_kernel_build(context, &build, add, &info, &error);
}

static void compute(void) {
    gatun_context *context = open_context(0);
    gatun_kernel *add = NULL;
    OK(build_add(context, ADD, &add));
    gatun_buffer *out = new_buffer(context, GATUN_MEMORY_DEVICE);
    OK(queue_add(add, NULL, out, 3));
    OK(expect_sequence(out, 3));
}

/* A limit on the size of files stands for a full disk or a quota. */
static void set_full(bool full) {
    struct rlimit limit;
    CHECK(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &limit) == 0);
    limit.rlim_cur = full ? 100 : limit.rlim_max;
    CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

static void list_while_full(void) {
    gatun_device_info first;
    uint64_t count = 0;
    set_full(true);
    gatun_status status = gatun_devices_list(0, &first, 1, &count, &error);
    set_full(false);
    CHECK(status == GATUN_OK ? strstr(first.platform, "Portable") == NULL : strstr(error.message, "is full") != NULL);
    compute();
}

static void work_while_full(void) {
    gatun_context *context = open_context(0);
    gatun_kernel *add = NULL;
    gatun_kernel *other = NULL;
    OK(build_add(context, ADD, &add));
    gatun_buffer *out = new_buffer(context, GATUN_MEMORY_DEVICE);
    OK(queue_add(add, NULL, out, 1));
    OK(expect_sequence(out, 1));

    set_full(true);
    static gatun_launch launch;
    uint64_t bytes = 0;
    prepare_add(&launch, add, NULL, out, 2);
    launch.local[0] = 8;
    FAILS(gatun_launch_queued(&launch, &error), GATUN_BUILD_FAILED, "is full");
    FAILS(gatun_launch_on_host(&launch, NULL, NULL, NULL, NULL, &error), GATUN_BUILD_FAILED, "is full");
    FAILS(gatun_kernel_binary(add, NULL, 0, &bytes, &error), GATUN_BUILD_FAILED, "is full");
    FAILS(build_add(context, SOURCE, &other), GATUN_BUILD_FAILED, folder);
    OK(queue_add(add, NULL, out, 5));
    OK(expect_sequence(out, 5));
}

/* PoCL reads a file only once in a process. Returns whether the device is PoCL's. */
static bool in_new_process(void (*task)(void)) {
    pid_t child = fork();
    if (child == 0) {
        task();
        _Exit(is_pocl() ? EXIT_SUCCESS : NOT_POCL);
    }
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
    CHECK(WEXITSTATUS(status) == EXIT_SUCCESS || WEXITSTATUS(status) == NOT_POCL);
    return WEXITSTATUS(status) == EXIT_SUCCESS;
}

static void write_file(const char *path, const char *contents, size_t bytes) {
    FILE *file = fopen(path, "wb");
    CHECK(file != NULL && fwrite(contents, 1, bytes, file) == bytes && fclose(file) == 0);
}

/* Tries many cuts of a file of code, and leaves half of it. */
static int damage(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    static char contents[1 << 20];
    const char *extension = strrchr(path, '.');
    if (kind != FTW_F || place->level < 2 || extension == NULL || strstr(".so.bc", extension) == NULL) {
        return 0;
    }
    code_files++;
    size_t bytes = (size_t)facts->st_size;
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL && fread(contents, 1, sizeof contents, file) == bytes && fclose(file) == 0);
    CHECK(!pocl_cache_discards(path));
    for (size_t cut = 1; cut < 2 * bytes; cut *= 2) {
        write_file(path, contents, cut < bytes ? bytes - cut : 0);
        CHECK(pocl_cache_discards(path) && access(path, F_OK) != 0);
    }
    /* A crash can leave a file its length and not its contents. */
    write_file(path, contents, 64);
    CHECK(truncate(path, facts->st_size) == 0 && pocl_cache_discards(path));
    write_file(path, contents, bytes / 2);
    return 0;
}

static int delete_file(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts;
    (void)kind;
    CHECK(strncmp(path + place->base, "gatun", 5) != 0);
    return remove(path);
}

int main(void) {
    CHECK(mkdtemp(folder) != NULL && setenv("POCL_CACHE_DIR", folder, 1) == 0);
    pocl_cache_locate();
    if (in_new_process(list_while_full)) {
        (void)in_new_process(work_while_full);
        CHECK(nftw(folder, damage, 8, 0) == 0 && code_files == 2);
        (void)in_new_process(compute);
    }
    CHECK(nftw(folder, delete_file, 8, FTW_DEPTH) == 0);
    return 0;
}
