/* image: kernels on NC4HW4 images, where element (n, c, h, w) is lane c % 4 of pixel ((c / 4) * W + w, n * H + h).
 * Launch one work-item for each output pixel, or for a normalise each (n, h, w), rounded up to whole groups in x.
 * Spare lanes are ignored when read and zero when written. Samplers only pick: hardware blends have no error bound. */

#include "reduce/sums.cl"

#define IMAGE_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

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

DEFINE_READ(in, IN)

#ifdef PACK_IMAGE
IMAGE_KERNEL image_pack(global const IN *in, long offset, write_only image2d_t out, long4 shape, long4 strides) {
    long4 place = place_of(shape);
    if (place.y < shape.y) {
        float4 pixel =
            WIDEN(IN, gather_in(in + offset + offset_of(place, strides), strides.y, lanes_at(place.y, shape)));
        write_pixel(out, get_global_id(0), get_global_id(1), pixel);
    }
}
#endif

#ifdef UNPACK_IMAGE
IMAGE_KERNEL image_unpack(read_only image2d_t in, global OUT *out, long offset, long4 shape, long4 strides) {
    long4 place = place_of(shape);
    if (place.y < shape.y) {
        float4 pixel = read_imagef(in, NEAREST, (int2)(get_global_id(0), get_global_id(1)));
        write_pack(pixel, out + offset + offset_of(place, strides), strides.y, lanes_at(place.y, shape));
    }
}
#endif

#ifdef NORMALIZE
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

IMAGE_KERNEL image_normalize(read_only image2d_t in, write_only image2d_t out,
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
    Factors factors = factors_for(sum, scale, &c);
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
#endif

#ifdef RESIZE_IMAGE
/* A sum starts at -0 and passes over a zero weight, so a weight of 1 keeps any value and its neighbour stays out. */
INLINE float4 blend_row(read_only image2d_t in, int x, int y, float2 weights) {
    float4 sum = -0.0f;
    if (weights.x != 0) {
        sum = fma(weights.x, read_imagef(in, NEAREST, (int2)(x, y)), sum);
    }
    return weights.y != 0 ? fma(weights.y, read_imagef(in, NEAREST, (int2)(x + 1, y)), sum) : sum;
}

IMAGE_KERNEL image_resize(read_only image2d_t in, write_only image2d_t out, long4 shape, long4 in_shape,
                          global const int *first_row, global const float2 *row_weights, global const int *first_column,
                          global const float2 *column_weights) {
    long4 place = place_of(shape);
    if (place.y >= shape.y) {
        return;
    }
    int x = place.y / 4 * in_shape.w + first_column[place.w];
    int y = place.x * in_shape.z + first_row[place.z];
    float2 across = column_weights[place.w];
    float2 down = row_weights[place.z];
    float4 sum = -0.0f;
    if (down.x != 0) {
        sum = fma(down.x, blend_row(in, x, y, across), sum);
    }
    if (down.y != 0) {
        sum = fma(down.y, blend_row(in, x, y + 1, across), sum);
    }
    write_pixel(out, get_global_id(0), get_global_id(1), without_spare_lanes(sum, lanes_at(place.y, shape)));
}
#endif
