#include "os/process_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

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
