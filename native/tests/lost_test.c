/* What the failure of a queued command spoils, and who hears of it. */
#include "shim.h"
#include "support.h"

static gatun_context *context;
static gatun_kernel *add;

static void test_later_writes_are_lost_until_recycled(void) {
    gatun_buffer *in = new_sequence(context, 0);
    gatun_buffer *earlier = new_buffer(context, GATUN_MEMORY_DEVICE);
    gatun_buffer *failed = new_buffer(context, GATUN_MEMORY_DEVICE);
    gatun_buffer *later = new_buffer(context, GATUN_MEMORY_DEVICE);
    gatun_buffer *recycled = new_buffer(context, GATUN_MEMORY_DEVICE);
    OK(queue_add(add, in, earlier, 1));
    shim_fail_command(1);
    OK(queue_add(add, in, failed, 2));
    OK(queue_add(add, failed, later, 3));
    OK(queue_add(add, failed, recycled, 4));
    gatun_buffer_recycle(recycled);

    FAILS(gatun_context_finish(context, &error), GATUN_DEVICE_FAILED, "launch failed");
    CHECK(strstr(error.message, "CL_OUT_OF_RESOURCES") != NULL);
    OK(gatun_context_finish(context, &error));
    OK(expect_sequence(in, 0));
    OK(expect_sequence(earlier, 1));
    OK(gatun_buffer_wait(recycled, &error));
    FAILS(gatun_buffer_wait(failed, &error), GATUN_DEVICE_FAILED, "lost");
    FAILS(expect_sequence(later, 5), GATUN_DEVICE_FAILED, "lost");
    FAILS(queue_add(add, later, earlier, 0), GATUN_DEVICE_FAILED, "lost");

    gatun_buffer_recycle(later);
    OK(queue_add(add, in, later, 6));
    OK(expect_sequence(later, 6));
}

static void test_a_failed_upload_spoils_the_kernel_on_another_queue(void) {
    gatun_buffer *staging = new_buffer(context, GATUN_MEMORY_STAGING);
    gatun_buffer *in = new_sequence(context, 0);
    gatun_buffer *out = new_buffer(context, GATUN_MEMORY_DEVICE);
    /* The upload is held behind this launch, so that its failure cannot be seen before the second one is queued. */
    shim_hold_next_launch();
    OK(queue_add(add, NULL, in, 0));
    shim_fail_command(1);
    OK(gatun_buffer_copy(staging, 0, in, 0, BYTES, &error));
    OK(queue_add(add, in, out, 1));
    shim_resume();
    FAILS(gatun_buffer_wait(out, &error), GATUN_DEVICE_FAILED, "upload failed");
    FAILS(gatun_buffer_wait(out, &error), GATUN_DEVICE_FAILED, "lost");
}

static void test_a_failed_mapping_fails_even_if_another_wait_took_the_report(void) {
    gatun_buffer *buffer = new_sequence(context, 0);
    uint64_t address = 0;
    shim_fail_command(1);
    OK(gatun_buffer_map(buffer, 0, BYTES, GATUN_ACCESS_READ, &address, &error));
    FAILS(gatun_context_finish(context, &error), GATUN_DEVICE_FAILED, "map failed");
    FAILS(gatun_buffer_wait(buffer, &error), GATUN_DEVICE_FAILED, "lost");
    OK(gatun_buffer_unmap(buffer, address, BYTES, GATUN_ACCESS_READ, &error));
}

static void test_a_refused_unmapping_loses_what_was_written(void) {
    gatun_buffer *buffer = new_buffer(context, GATUN_MEMORY_DEVICE);
    uint64_t address = 0;
    OK(gatun_buffer_map(buffer, 0, BYTES, GATUN_ACCESS_WRITE, &address, &error));
    OK(gatun_buffer_wait(buffer, &error));
    shim_fail_call("clEnqueueUnmapMemObject", 1);
    FAILS(gatun_buffer_unmap(buffer, address, BYTES, GATUN_ACCESS_WRITE, &error), GATUN_DEVICE_FAILED,
          "clEnqueueUnmap");
    FAILS(gatun_buffer_wait(buffer, &error), GATUN_DEVICE_FAILED, "lost");
    OK(gatun_buffer_unmap(buffer, address, BYTES, GATUN_ACCESS_WRITE, &error));
}

int main(void) {
    context = open_context(0);
    add = build_kernel(context, "add");
    test_later_writes_are_lost_until_recycled();
    test_a_failed_upload_spoils_the_kernel_on_another_queue();
    test_a_failed_mapping_fails_even_if_another_wait_took_the_report();
    test_a_refused_unmapping_loses_what_was_written();
    close_last_context(context);
    return 0;
}
