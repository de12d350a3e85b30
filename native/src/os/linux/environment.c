#include "os/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

const char *environment_value(const char *name) {
    const char *value = getenv(name);
    return value != NULL && value[0] != '\0' ? value : NULL;
}

void environment_each(const char *name, void (*visit)(const char *entry, void *state), void *state) {
    const char *rest = environment_value(name);
    while (rest != NULL && *rest != '\0') {
        size_t length = strcspn(rest, ":");
        char entry[PATH_MAX];
        if (length > 0 && length < sizeof entry) {
            memcpy(entry, rest, length);
            entry[length] = '\0';
            visit(entry, state);
        }
        rest += length + (rest[length] == ':');
    }
}

typedef struct program_search {
    const char *program;
    bool found;
} program_search;

static void look_in(const char *folder, void *state) {
    program_search *search = state;
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, search->program) < PATH_MAX && access(path, X_OK) == 0) {
        search->found = true;
    }
}

bool environment_has_program(const char *program) {
    program_search search = {.program = program};
    environment_each("PATH", look_in, &search);
    return search.found;
}

/* Returns a file that has no name any more, or -1 with errno set. */
static int create_scratch(const char *folder) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/gatun-XXXXXX", folder) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    bool missing = access(folder, F_OK) != 0;
    for (char *slash = strchr(path + 1, '/'); missing && slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0) {
        (void)unlink(path);
    }
    return file;
}

static bool means_full(int failure) {
    return failure == ENOSPC || failure == EDQUOT || failure == EFBIG;
}

static bool has_room(int file, size_t bytes) {
    /* A build makes several folders and files. A file system without a limit on them reports a total of 0. */
    enum { FILES = 16 };
    struct statvfs disk;
    if (fstatvfs(file, &disk) == 0 && disk.f_files != 0 && disk.f_favail < FILES) {
        return false;
    }
    /* Only an attempt shows a quota. */
    return !means_full(posix_fallocate(file, 0, (off_t)bytes));
}

static bool may_execute(int file) {
    void *code = mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0);
    if (code == MAP_FAILED) {
        return errno != EPERM && errno != EACCES;
    }
    (void)munmap(code, 1);
    return true;
}

folder_state environment_try_folder(const char *folder, size_t bytes) {
    int file = create_scratch(folder);
    if (file < 0) {
        return means_full(errno) ? FOLDER_FULL : FOLDER_READ_ONLY;
    }
    folder_state state = FOLDER_NO_EXECUTION;
    if (may_execute(file)) {
        state = has_room(file, bytes) ? FOLDER_USABLE : FOLDER_FULL;
    }
    (void)close(file);
    return state;
}
