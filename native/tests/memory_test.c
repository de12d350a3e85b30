#include "shim.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void test_copies_keep_their_order_across_queues(gatun_context *context) {
    gatun_buffer *in = new_buffer(context, GATUN_MEMORY_STAGING);
    gatun_buffer *out = new_buffer(context, GATUN_MEMORY_STAGING);
    gatun_buffer *first = new_buffer(context, GATUN_MEMORY_DEVICE);
    gatun_buffer *second = new_buffer(context, GATUN_MEMORY_DEVICE);
    for (int32_t round = 0; round < 50; round++) {
        fill_sequence(staged_values(in), round);
        OK(gatun_buffer_copy(in, 0, first, 0, BYTES, &error));
        OK(gatun_buffer_copy(first, 0, second, 0, BYTES, &error));
        OK(gatun_buffer_copy(second, 0, out, 0, BYTES, &error));
        OK(gatun_buffer_zero(second, BYTES, &error));
        OK(gatun_buffer_wait(out, &error));
        CHECK(is_sequence(staged_values(out), round));
        CHECK(!gatun_buffer_busy(out));
    }
}

static void test_offsets_and_partial_zeroing(gatun_context *context) {
    gatun_buffer *buffer = new_sequence(context, 1);
    gatun_buffer *staging = new_buffer(context, GATUN_MEMORY_STAGING);
    OK(gatun_buffer_zero(buffer, 128, &error));
    OK(gatun_buffer_copy(buffer, 124, staging, 8, 8, &error));
    OK(gatun_buffer_wait(staging, &error));
    CHECK(staged_values(staging)[2] == 0 && staged_values(staging)[3] == 33);

    uint64_t address = 0;
    OK(gatun_buffer_map(buffer, 400, 4, READ_WRITE, &address, &error));
    OK(gatun_buffer_wait(buffer, &error));
    CHECK(*(const int32_t *)(uintptr_t)address == 101);
    OK(gatun_buffer_unmap(buffer, address, 4, READ_WRITE, &error));
}

static void test_images_are_zeroed(gatun_context *context) {
    gatun_kernel *sum_pixels = build_kernel(context, "sum_pixels");
    gatun_buffer *out = new_buffer(context, GATUN_MEMORY_DEVICE);
    for (int32_t memory = GATUN_MEMORY_IMAGE_F32; memory <= GATUN_MEMORY_IMAGE_F16; memory++) {
        gatun_buffer *image = NULL;
        OK(gatun_buffer_create(context, (uint64_t)memory, 32, COUNT / 32, &image, &error));
        OK(gatun_buffer_zero(image, 0, &error));
        OK(queue_add(sum_pixels, image, out, memory));
        gatun_buffer_release(image);
        OK(expect_sequence(out, memory));
    }
}

static void test_bad_requests_are_refused(gatun_context *context) {
    const gatun_device_info *limits = test_device();
    gatun_buffer *buffer = NULL;
    FAILS(gatun_buffer_create(context, GATUN_MEMORY_DEVICE, limits->max_buffer_bytes + 1, 1, &buffer, &error),
          GATUN_OUT_OF_MEMORY, "limit");
    FAILS(gatun_buffer_create(context, GATUN_MEMORY_IMAGE_F32, limits->max_image_width + 1, 1, &buffer, &error),
          GATUN_INVALID_ARGUMENT, "limit");
    FAILS(gatun_buffer_create(context, GATUN_MEMORY_DEVICE, 0, 1, &buffer, &error), GATUN_INVALID_ARGUMENT, "0 x 1");
    FAILS(gatun_buffer_create(context, 9, 1, 1, &buffer, &error), GATUN_INVALID_ARGUMENT, "9");
    CHECK(buffer == NULL);

    buffer = new_sequence(context, 3);
    gatun_buffer *staging = new_buffer(context, GATUN_MEMORY_STAGING);
    uint64_t address = 0;
    FAILS(gatun_buffer_zero(buffer, 100, &error), GATUN_INVALID_ARGUMENT, "multiple of 128");
    FAILS(gatun_buffer_zero(buffer, BYTES + 128, &error), GATUN_INVALID_ARGUMENT, "4096 bytes");
    FAILS(gatun_buffer_copy(staging, 1, buffer, 0, BYTES, &error), GATUN_INVALID_ARGUMENT, "offset 1");
    FAILS(gatun_buffer_copy(buffer, 0, buffer, 8, 4, &error), GATUN_INVALID_ARGUMENT, "two buffers");
    FAILS(gatun_buffer_map(buffer, UINT64_MAX, 2, GATUN_ACCESS_READ, &address, &error), GATUN_INVALID_ARGUMENT,
          "range");
    FAILS(gatun_buffer_map(staging, 0, 4, GATUN_ACCESS_READ, &address, &error), GATUN_INVALID_ARGUMENT, "Staging");
    OK(expect_sequence(buffer, 3));
}

static void test_a_large_buffer_fails_cleanly(gatun_context *context) {
    static const char *const calls[] = {"clCreateBuffer", "clSetMemObjectDestructorCallback"};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        gatun_buffer *buffer = NULL;
        shim_fail_call(calls[i], 1);
        gatun_status status = gatun_buffer_create(context, GATUN_MEMORY_DEVICE, 4 << 20, 1, &buffer, &error);
        CHECK(status == (shim_failed_call()[0] != '\0' ? GATUN_OUT_OF_MEMORY : GATUN_OK));
    }
    shim_fail_calls_from(0);
}

#ifndef GATUN_ADDRESS_SANITIZER /* It holds on to what is freed. */
static int64_t resident_bytes(void) {
    char line[128];
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file != NULL && fgets(line, sizeof line, file) != NULL && fclose(file) == 0);
    return strtoll(strchr(line, ' '), NULL, 10) * sysconf(_SC_PAGESIZE);
}

static void test_released_memory_goes_back_to_the_system(gatun_context *context, uint64_t memory) {
    enum { LARGE = 10 << 20, WIDTH = 1024, PIXEL_BYTES = 16 };
    gatun_buffer *buffers[8];
    bool image = memory == GATUN_MEMORY_IMAGE_F32;
    int64_t before = resident_bytes();
    /* glibc learns from the first round to take such blocks from its heap, where anything above them keeps them. */
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < COUNT_OF(buffers); i++) {
            OK(gatun_buffer_create(context, memory, image ? WIDTH : LARGE, image ? LARGE / WIDTH / PIXEL_BYTES : 1,
                                   &buffers[i], &error));
            OK(gatun_buffer_zero(buffers[i], LARGE, &error));
            gatun_buffer *kept = NULL;
            OK(gatun_buffer_create(context, GATUN_MEMORY_DEVICE, 1 << 20, 1, &kept, &error));
        }
        /* The last of them are released with work queued on them. */
        for (size_t i = 0; i < COUNT_OF(buffers); i++) {
            gatun_buffer_release(buffers[i]);
        }
        OK(gatun_context_finish(context, &error));
    }
    /* A driver may free them on a thread of its own. */
    for (int waits = 0; resident_bytes() - before > 2 * LARGE; waits++) {
        CHECK(waits < 1000 && usleep(10000) == 0);
    }
}
#endif

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "discrete") == 0) {
        shim_pretend_discrete();
    }
    gatun_context *context = open_context(0);
    test_copies_keep_their_order_across_queues(context);
    test_offsets_and_partial_zeroing(context);
    test_images_are_zeroed(context);
    test_bad_requests_are_refused(context);
    test_a_large_buffer_fails_cleanly(context);
#ifndef GATUN_ADDRESS_SANITIZER
    if (argc == 1) {
        test_released_memory_goes_back_to_the_system(context, GATUN_MEMORY_DEVICE);
        test_released_memory_goes_back_to_the_system(context, GATUN_MEMORY_IMAGE_F32);
    }
#endif
    close_last_context(context);
    return 0;
}
