/* For GPUs, where antialiasing gives a row many taps. A group makes part of a band of BAND output rows. It first sums
 * down every input column that the part reads, with neighbouring loads, into a line in local memory; then across that.
 *
 * Each input that the band reads is loaded once, and added to all its rows, with a weight of zero for those that it is
 * no tap of. If it is not finite that spoils them, and in_range then computes them again. A part is a tile of
 * tiling.cl. */

#define BLEND 0

#include "resize/tiling.cl"

#define COLUMNS 2 /* that a work-item sums together, so that their loads overlap */

#if BAND == 1
typedef real Rows;
#else
typedef REAL(BAND) Rows;
#endif

static inline void sum_down(ResizeGeometry g, Divisor inner, global const IN *left, global const uint *offsets,
                            global const Rows *weights, int rows, int count, local Rows *line) {
    for (int at = get_local_id(0); at < count; at += COLUMNS * GROUP_SIZE) {
        global const IN *column[COLUMNS];
        Rows sum[COLUMNS];
#pragma unroll
        for (int i = 0; i < COLUMNS; i++) {
            uint element = min(at + i * GROUP_SIZE, count - 1);
            uint x = divide(element, inner);
            column[i] = left + x * g.in_column + (element - x * (uint)g.inner) * g.in_channel;
            sum[i] = NO_TAPS;
        }
#pragma unroll 1
        for (int row = 0; row < rows; row += BATCH) {
            BITS(IN) held[BATCH][COLUMNS];
#pragma unroll
            for (int j = 0; j < BATCH; j++) {
#pragma unroll
                for (int i = 0; i < COLUMNS; i++) {
                    held[j][i] = ((global const BITS(IN) *)column[i])[offsets[row + j]];
                }
            }
#pragma unroll
            for (int j = 0; j < BATCH; j++) {
#pragma unroll
                for (int i = 0; i < COLUMNS; i++) {
                    sum[i] = fma(weights[row + j], (Rows)WIDEN(IN, (PACK_BITS(IN))held[j][i]).s0, sum[i]);
                }
            }
        }
#pragma unroll
        for (int i = 0; i < COLUMNS; i++) {
            if (at + i * GROUP_SIZE < count) {
                line[at + i * GROUP_SIZE] = sum[i];
            }
        }
    }
}

/* `band_weights` goes with `band_offsets`. `part_spans` holds each part's
 * lowest input column and its count of them. `weights_by_tap` is column_weights transposed, so that neighbouring
 * work-items load neighbouring weights. */
KERNEL resize_shrink(RESIZE_PARAMETERS, Tiling tiling, BAND_PARAMETERS, global const Rows *restrict band_weights,
                     int part_columns, global const int2 *restrict part_spans,
                     global const real *restrict weights_by_tap, local Rows *line) {
    Place p = place_of_item(g, tiling);
    uint inner = g.inner;
    int2 span = part_spans[p.tile];
    in += in_offset + p.in_plane;
    out += out_offset + p.out_plane + p.top * g.out_row;

    sum_down(g, tiling.inner, in + band_starts[p.band] + span.x * g.in_column, band_offsets + p.band * band_pitch,
             band_weights + p.band * band_pitch, band_spans[p.band].y, span.y * inner, line);
    barrier(CLK_LOCAL_MEM_FENCE);

    uint columns = divide(g.elements, tiling.inner);
    uint end = min((p.tile + 1) * part_columns, columns) * inner;
    for (uint element = p.tile * part_columns * inner + get_local_id(0); element < end; element += GROUP_SIZE) {
        uint x = divide(element, tiling.inner);
        uint channel = element - x * inner;
        local const Rows *tap = line + (first_column[x] - span.x) * inner + channel;
        Rows sum = NO_TAPS;
#pragma unroll 4
        for (int k = 0; k < (int)g.column_taps; k++) {
            sum = fma((Rows)weights_by_tap[k * columns + x], tap[k * inner], sum);
        }
        global OUT *to = out + x * g.out_column + channel * g.out_channel;
#pragma unroll
        for (int i = 0; i < BAND; i++) {
            if (p.top + i < p.bottom) {
                STORE(OUT, in_range(LANE(sum, i), g, TABLES, in, p.top + i, element), to + i * g.out_row);
            }
        }
    }
}
