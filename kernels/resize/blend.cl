/* For GPUs, where a blend shrinks the height, so that output rows share few input rows. Each work-item reads its four
 * taps straight from the input, for BATCH rows together so that their loads overlap.
 *
 * `band_starts` holds the offset of each band's lowest input row, from which `blends` counts. A band is a whole number
 * of batches, and `blends` is padded to that. */

#include "resize/tiling.cl"

static inline real blend_two(real first_weight, real first, real second_weight, real second) {
    real sum = ADD_TAP(real, NO_TAPS, first_weight, first);
    return ADD_TAP(real, sum, second_weight, second);
}

KERNEL resize_blend(RESIZE_PARAMETERS, Tiling tiling, global const long *restrict band_starts,
                    global const RowBlend *restrict blends) {
    Place p = place_of_item(g, tiling);
    if (p.element >= p.elements) {
        return;
    }
    global const IN *left =
        in + in_offset + p.in_plane + band_starts[p.band] + (uint)first_column[p.x] * g.in_column + p.in_channel;
    global const IN *right = left + TAP_STEP(g.column_taps, g.in_column);
    REAL(2) across = ((global const REAL(2) *)column_weights)[p.x];
    global OUT *to = out + out_offset + p.out_plane + p.top * g.out_row + p.out_element;
    for (int y = p.top; y < p.bottom; y += BATCH) {
        RowBlend down[BATCH];
        REAL(4) taps[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            down[i] = (blends + y)[i];
            uint upper = down[i].z;
            uint lower = down[i].w;
            taps[i] = (REAL(4))(LOAD(IN, left + upper), LOAD(IN, right + upper), LOAD(IN, left + lower),
                                LOAD(IN, right + lower));
        }
#pragma unroll
        for (int i = 0; i < BATCH; i++, to += g.out_row) {
            real upper = blend_two(across.x, taps[i].x, across.y, taps[i].y);
            real lower = blend_two(across.x, taps[i].z, across.y, taps[i].w);
            real value = blend_two(AS_REAL(down[i].x), upper, AS_REAL(down[i].y), lower);
            if (y + i < p.bottom) {
                STORE(OUT, value, to);
            }
        }
    }
}
