#include "canvas.h"
#include "gatun_decoders.h"

#include <libdeflate.h>

EXPORTED int32_t gatun_inflate(const uint8_t *stream, uint64_t bytes, uint8_t *out, uint64_t out_bytes) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    const bool whole = inflater != NULL &&
                       libdeflate_zlib_decompress(inflater, stream, bytes, out, out_bytes, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return whole ? 0 : 1;
}
