/* Shows ThreadSanitizer what kernels read and write. Its own instrumentation passes over vectors of more than 16 bytes,
 * which are nearly all of that. So kernels get AddressSanitizer's, in the form that calls these functions. */
#include <stddef.h>

void tsan_load(void *address, size_t bytes, void *code) __asm__("__tsan_read_range_pc");
void tsan_store(void *address, size_t bytes, void *code) __asm__("__tsan_write_range_pc");

#define HOOK(access, BYTES)                                                                                            \
    void race_##access##BYTES##_noabort(void *address) {                                                               \
        tsan_##access(address, BYTES, __builtin_return_address(0));                                                    \
    }
#define HOOKS(access)                                                                                                  \
    void race_##access##N_noabort(void *address, size_t bytes) {                                                       \
        tsan_##access(address, bytes, __builtin_return_address(0));                                                    \
    }                                                                                                                  \
    HOOK(access, 1) HOOK(access, 2) HOOK(access, 4) HOOK(access, 8) HOOK(access, 16)

HOOKS(load)
HOOKS(store)
