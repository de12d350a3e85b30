/* What the kernels on images share. Element (n, c, h, w) is lane c % 4 of pixel ((c / 4) * W + w, n * H + h). Spare
 * lanes are ignored when read and zero when written. The grid is rounded up to whole groups in x. */
#pragma once

#include "lib/memory.cl"

/* The sampler only picks: the hardware's blends have no error bound. */
constant sampler_t NEAREST = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

/* `shape` is N, C, H, W of the output, and `strides` those of a tensor beside it. */
INLINE long4 place_of(long4 shape) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    return (long4)(y / (int)shape.z, x / (int)shape.w * 4, y % (int)shape.z, x % (int)shape.w);
}

INLINE long offset_of(long4 place, long4 strides) {
    long4 parts = place * strides;
    return parts.x + parts.y + parts.z + parts.w;
}

INLINE int lanes_at(long channel, long4 shape) {
    return min(shape.y - channel, 4L);
}

INLINE float4 without_spare_lanes(float4 pixel, int lanes) {
    return (int4)(0, 1, 2, 3) < lanes ? pixel : 0.0f;
}

/* A half image may round towards zero, so it is given values that are halves already. */
INLINE void write_pixel(write_only image2d_t image, int x, int y, float4 pixel) {
    write_imagef(image, (int2)(x, y), WIDEN(OUT, NARROW(OUT, pixel)));
}
