/* Queued work ends before a driver's exit handlers run, even those that it registered last of all. */
#include "late_handler.h"
#include "shim.h"
#include "support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_bool resumed;

static void *resume_later(void *unused) {
    (void)usleep(300000);
    resumed = true;
    shim_resume();
    return unused;
}

static void expect_work_done(void *unused) {
    (void)unused;
    CHECK(resumed);
    _Exit(EXIT_SUCCESS);
}

int main(void) {
    CHECK(setenv("OCL_ICD_FILENAMES", "liblate_handler.so", 1) == 0);
    gatun_context *context = open_context(0);
    gatun_kernel *add = build_kernel(context, "add");
    gatun_buffer *out = new_buffer(context, GATUN_MEMORY_DEVICE);
    shim_hold_next_launch();
    OK(queue_add(add, NULL, out, 1));
    late_handler_add(expect_work_done);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, resume_later, NULL) == 0);
    return EXIT_FAILURE; /* unless the handler runs */
}
