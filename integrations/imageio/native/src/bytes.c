#include "canvas.h"
#include "gatun_decoders.h"

#include <stdlib.h>

EXPORTED uint8_t *gatun_bytes_allocate(uint64_t bytes) {
    return malloc(bytes > 0 ? bytes : 1);
}

EXPORTED void gatun_bytes_free(uint8_t *memory) {
    free(memory);
}
