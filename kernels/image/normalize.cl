/* Normalises across channels, with one work-item for each (n, h, w). */

#define KIND NORMALIZE
#define ROWS 1
#define MASK 0

#include "image/pixels.cl"
#include "reduce/sums.cl"

INLINE float4 read_channels(read_only image2d_t in, long4 shape, int channel) {
    int2 at = (int2)(channel / 4 * (int)shape.w + get_global_id(0), get_global_id(1));
    return without_spare_lanes(read_imagef(in, NEAREST, at), lanes_at(channel, shape));
}

INLINE float sum_channels(read_only image2d_t in, long4 shape, float scale) {
    float4 sum = 0;
    float4 error = 0;
    for (int channel = 0; channel < shape.y; channel += 4) {
        float4 x = read_channels(in, shape, channel) * scale;
        x = scale == 1 ? x : DROP_NAN(float4, x);
        KAHAN_ADD(float4, sum, error, x * x)
    }
    return (sum.x + sum.z) + (sum.y + sum.w);
}

KERNEL image_normalize(read_only image2d_t in, write_only image2d_t out,
#if SCALED
                       global const IN *weights, long offset,
#endif
                       long4 shape, long4 strides, Constants c) {
    if (get_global_id(0) >= shape.w) {
        return;
    }
    float sum = sum_channels(in, shape, 1);
    float scale = scale_for(sum, &c);
    if (scale != 1) {
        sum = settle(sum, sum_channels(in, shape, scale), scale);
    }
    Outcome factors = outcome_of(sum, scale, c.count, &c);
    long4 place = place_of(shape);
    for (; place.y < shape.y; place.y += 4) {
        int lanes = lanes_at(place.y, shape);
        float4 pixel = read_channels(in, shape, place.y) * factors.first * factors.second;
#if SCALED
        pixel *= read_in(weights + offset + offset_of(place, strides), strides.y, lanes);
#endif
        write_pixel(out, place.y / 4 * shape.w + place.w, get_global_id(1), without_spare_lanes(pixel, lanes));
    }
}
