/* Copies need to agree only for the sake of drivers that macOS cannot have: its one OpenCL is Apple's. */
#include "os/process_lock.h"

size_t process_copy_number(void) {
    return 0;
}

int process_lock(void) {
    return 0;
}

void process_unlock(int held) {
    (void)held;
}
