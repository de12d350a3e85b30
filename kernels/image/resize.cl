/* Resizes with two taps on each axis, and one work-item for each output pixel. */

#define BLEND 1

#include "image/pixels.cl"
#include "resize/taps.cl"

INLINE float4 blend_row(read_only image2d_t in, int x, int y, float2 weights) {
    float4 sum = ADD_TAP(float4, (float4)NO_TAPS, weights.x, read_imagef(in, NEAREST, (int2)(x, y)));
    return ADD_TAP(float4, sum, weights.y, read_imagef(in, NEAREST, (int2)(x + 1, y)));
}

KERNEL image_resize(read_only image2d_t in, write_only image2d_t out, long4 shape, long4 in_shape,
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
    float4 sum = ADD_TAP(float4, (float4)NO_TAPS, down.x, blend_row(in, x, y, across));
    sum = ADD_TAP(float4, sum, down.y, blend_row(in, x, y + 1, across));
    write_pixel(out, get_global_id(0), get_global_id(1), without_spare_lanes(sum, lanes_at(place.y, shape)));
}
