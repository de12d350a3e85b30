/* One work-item for each output element, which sums every pair of taps. It serves the resizes that suit no other kernel
 * and have too few taps for pass.cl to pay. Its sums are compensated. */

#define BLEND 0

#include "resize/taps.cl"

KERNEL resize_direct(RESIZE_PARAMETERS) {
    long row = get_global_id(0) / g.elements;
    long plane = row / g.rows;
    if (plane >= g.planes) {
        return;
    }
    uint element = get_global_id(0) - row * g.elements;
    int y = row - plane * g.rows;
    in += in_offset + plane_offset(g, plane, g.in_picture, g.in_channel);
    out += out_offset + plane_offset(g, plane, g.out_picture, g.out_channel);
    real value = in_range(scaled_sum(g, TABLES, in, y, element, 1), g, TABLES, in, y, element);
    STORE(OUT, value, out + y * g.out_row + element_offset(g, element));
}
