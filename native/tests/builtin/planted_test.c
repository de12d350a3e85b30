/* Runs the kernel of planted.cl that the argument names. The sanitizer's report is what passes the test. */
#include "fixtures.h"

int main(int argc, char **argv) {
    CHECK(argc == 2);
    gatun_context *context = open_built_in(0, 2);
    gatun_launch launch;
    start_launch(&launch, find_kernel(context, argv[1], ""), 2);
    pass_buffer(&launch, new_ints(context, 3 * LARGE), 3 * LARGE * sizeof(int32_t));
    pass_value(&launch, &(int32_t){strcmp(argv[1], "overrun") == 0 ? 3 * LARGE : SMALL}, sizeof(int32_t));
    pass_local(&launch, SMALL * sizeof(int32_t));
    OK(gatun_launch_queued(&launch, &error));
    gatun_context_release(context);
    return 0;
}
