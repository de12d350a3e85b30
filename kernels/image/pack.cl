/* Copies between a tensor and an image, with one work-item for each pixel. */

#include "image/pixels.cl"

KERNEL image_pack(global const IN *in, long offset, write_only image2d_t out, long4 shape, long4 strides) {
    long4 place = place_of(shape);
    if (place.y < shape.y) {
        float4 pixel =
            WIDEN(IN, gather_in(in + offset + offset_of(place, strides), strides.y, lanes_at(place.y, shape)));
        write_pixel(out, get_global_id(0), get_global_id(1), pixel);
    }
}

KERNEL image_unpack(read_only image2d_t in, global OUT *out, long offset, long4 shape, long4 strides) {
    long4 place = place_of(shape);
    if (place.y < shape.y) {
        float4 pixel = read_imagef(in, NEAREST, (int2)(get_global_id(0), get_global_id(1)));
        write_out(pixel, out + offset + offset_of(place, strides), strides.y, lanes_at(place.y, shape));
    }
}
