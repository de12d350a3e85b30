#include "os/process_lock.h"

#include "os/linux/loaded.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct census {
    size_t copies;
    size_t earlier;
} census;

static void count_copy(const loaded *library, void *state) {
    census *seen = state;
    if (loaded_holds(library, (uintptr_t)count_copy)) {
        seen->earlier = seen->copies;
    }
    seen->copies += strcmp(library->name, "libgatun.so") == 0;
}

size_t process_copy_number(void) {
    census seen = {0};
    loaded_each(count_copy, &seen);
    return seen.earlier;
}

int process_lock(void) {
    /* This folder is the same for all of the process's threads, and no other user can open it. */
    int folder = open("/proc/self/fd", O_RDONLY | O_CLOEXEC);
    while (folder >= 0 && flock(folder, LOCK_EX) != 0 && errno == EINTR) {
    }
    return folder;
}

void process_unlock(int held) {
    if (held >= 0) {
        /* Closing would not be enough while a forked child shares the descriptor. */
        (void)flock(held, LOCK_UN);
        (void)close(held);
    }
}
