#include "opencl/driver/pocl_cache.h"

#include "core/error.h"
#include "os/environment.h"

#include <stdio.h>
#include <string.h>

/* A build writes the preprocessed source with all of OpenCL C's declarations; a launch, an object and a library. */
enum { BUILD_BYTES = 8 << 20, LAUNCH_BYTES = 1 << 20 };

/* PoCL compiles a kernel once for grids narrower than this, and once for the others. */
enum { WIDE_GRID = 65535 };

static char folder[PATH_BYTES];

void pocl_cache_locate(void) {
    static const struct {
        const char *variable;
        const char *suffix;
    } homes[] = {{"XDG_CACHE_HOME", ""}, {"HOME", "/.cache"}};
    if (folder[0] != '\0') {
        return;
    }
    const char *named = environment_value("POCL_CACHE_DIR");
    if (named != NULL) {
        (void)snprintf(folder, sizeof folder, "%s", named);
        return;
    }
    const char *keeps = environment_value("POCL_KERNEL_CACHE");
    const char *name = keeps == NULL || keeps[0] == '1' ? "kcache" : "uncached";
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        const char *home = environment_value(homes[i].variable);
        if (home != NULL) {
            (void)snprintf(folder, sizeof folder, "%s%s/pocl/%s", home, homes[i].suffix, name);
            return;
        }
    }
    (void)snprintf(folder, sizeof folder, "/tmp/pocl/%s", name);
}

const char *pocl_cache_folder(void) {
    return folder;
}

static gatun_status check(size_t bytes, gatun_error *error) {
    switch (environment_try_folder(folder, bytes)) {
    case FOLDER_READ_ONLY:
        return FAIL(
            error, GATUN_BUILD_FAILED,
            "PoCL cannot write its cache, %s, as under an unwritable HOME. Set POCL_CACHE_DIR to a writable folder.",
            folder);
    case FOLDER_FULL:
        return FAIL(error, GATUN_BUILD_FAILED,
                    "PoCL's cache, %s, is full: it needs %zu MiB to compile. Make room, or set POCL_CACHE_DIR to "
                    "another folder.",
                    folder, bytes >> 20U);
    case FOLDER_NO_EXECUTION:
        return FAIL(error, GATUN_BUILD_FAILED,
                    "PoCL cannot run code from its cache, %s, which is mounted noexec. Set POCL_CACHE_DIR to a folder "
                    "that is not.",
                    folder);
    default:
        return GATUN_OK;
    }
}

gatun_status pocl_cache_check_build(gatun_error *error) {
    return check(BUILD_BYTES, error);
}

gatun_status pocl_cache_check_launch(const gatun_launch *launch, checked_grids *checked, gatun_error *error) {
    uint64_t hash = 1;
    for (size_t axis = 0; axis < launch->dimensions; axis++) {
        uint64_t global = launch->global[axis];
        /* A group that is left to PoCL follows from the grid. */
        uint64_t group = launch->local[0] != 0 ? launch->local[axis] : ~global;
        hash = hash * 1000003 + group * 2 + (global >= WIDE_GRID);
    }
    for (size_t i = 0; i < COUNT_OF(checked->hashes); i++) {
        if (checked->hashes[i] == hash) {
            return GATUN_OK;
        }
    }
    gatun_status status = check(LAUNCH_BYTES, error);
    if (status == GATUN_OK) {
        checked->hashes[checked->added++ % COUNT_OF(checked->hashes)] = hash;
    }
    return status;
}

/* A little-endian number, or UINT64_MAX beyond the end. */
static uint64_t number_at(FILE *file, uint64_t offset, size_t bytes) {
    uint64_t number = 0;
    bool read = offset <= INT32_MAX && fseek(file, (long)offset, SEEK_SET) == 0 && fread(&number, bytes, 1, file) == 1;
    return read ? number : UINT64_MAX;
}

/* A library ends with its table of sections, whose last entry has a type. */
static bool is_whole_library(FILE *file) {
    enum { MAGIC = 0x464C457F, TABLE_AT = 0x28, SECTIONS_AT = 0x3C, ENTRY_BYTES = 64 };
    uint64_t end = number_at(file, TABLE_AT, 8) + number_at(file, SECTIONS_AT, 2) * ENTRY_BYTES;
    return number_at(file, 0, 4) == MAGIC && number_at(file, end - 1, 1) != UINT64_MAX &&
           number_at(file, end - ENTRY_BYTES + 4, 4) != 0;
}

/* LLVM's bitcode is a series of blocks that ends with the strings. Each starts with its kind and its count of words. */
static bool is_whole_bitcode(FILE *file) {
    enum { MAGIC = 0x4342, ENTER_BLOCK = 1, STRINGS = 23 };
    uint64_t offset = 4;
    for (uint64_t head = 0; ((head >> 2U) & 0xFFU) != STRINGS; offset += 8 + 4 * (head >> 32U)) {
        head = number_at(file, offset, 8);
        if ((head & 3U) != ENTER_BLOCK) {
            return false;
        }
    }
    return number_at(file, 0, 2) == MAGIC && number_at(file, offset - 1, 1) != UINT64_MAX;
}

bool pocl_cache_discards(const char *path) {
    size_t length = strlen(folder);
    /* The files at the top are temporary, and may be half written. */
    if (strncmp(path, folder, length) != 0 || path[length] != '/' || strchr(path + length + 1, '/') == NULL) {
        return false;
    }
    const char *extension = strrchr(path, '.');
    bool is_library = extension != NULL && strcmp(extension, ".so") == 0;
    FILE *file = is_library || strcmp(strrchr(path, '/'), "/program.bc") == 0 ? fopen(path, "rb") : NULL;
    if (file == NULL) {
        return false;
    }
    bool whole = is_library ? is_whole_library(file) : is_whole_bitcode(file);
    (void)fclose(file);
    if (!whole) {
        (void)remove(path);
    }
    return !whole;
}
