/* Each work-item first sums across for its element of every input row that its band reads, into local memory; then the
 * group sums down from there. tiling.cl has the launch. */

#define BLEND 0

#include "resize/tiling.cl"

/* Fills `column`, whose entries are GROUP_SIZE apart. BATCH rows go together so that their loads overlap, and both
 * `offsets` and the column are padded to whole batches. */
static inline void sum_across(ResizeGeometry g, global const IN *tap, global const real *weights,
                              global const uint *offsets, int rows, local real *column) {
#pragma unroll 1
    for (int row = 0; row < rows; row += BATCH, offsets += BATCH, column += BATCH * GROUP_SIZE) {
        uint offset[BATCH];
        real sum[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            offset[i] = offsets[i];
            sum[i] = NO_TAPS;
        }
        for (int k = 0; k < (int)g.column_taps; k++) {
            real weight = weights[k];
            real value[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; i++) {
                value[i] = LOAD(IN, tap + k * g.in_column + offset[i]);
            }
#pragma unroll
            for (int i = 0; i < BATCH; i++) {
                sum[i] = ADD_TAP(real, sum[i], weight, value[i]);
            }
        }
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            column[i * GROUP_SIZE] = sum[i];
        }
    }
}

/* Sums down for output row y, from a column of the tile whose first entry is the input row numbered `lowest`. */
#define SUM_DOWN(name, type)                                                                                           \
    static inline type name(ResizeGeometry g, Tables t, local const real *column, int lowest, int y) {                 \
        type sum = NO_TAPS;                                                                                            \
        column += (t.first_row[y] - lowest) * GROUP_SIZE;                                                              \
        for (int j = 0; j < (int)g.row_taps; j++) {                                                                    \
            real weight = t.row_weights[y * (int)g.row_taps + j];                                                      \
            type value = *(local const type *)(column + j * GROUP_SIZE);                                               \
            sum = ADD_TAP(type, sum, weight, value);                                                                   \
        }                                                                                                              \
        return sum;                                                                                                    \
    }
SUM_DOWN(sum_down, real)
SUM_DOWN(sum_down_quad, REAL(4))

/* `quads` says that output rows are dense and aligned to 4 elements. */
KERNEL resize_gpu(RESIZE_PARAMETERS, Tiling tiling, BAND_PARAMETERS, int quads, local REAL(4) * tile) {
    Place p = place_of_item(g, tiling);
    int2 span = band_spans[p.band];
    in += in_offset + p.in_plane;
    out += out_offset + p.out_plane;

    local real *column = (local real *)tile + get_local_id(0);
    if (p.element < p.elements) {
        sum_across(g, in + band_starts[p.band] + (uint)first_column[p.x] * g.in_column + p.in_channel,
                   column_weights + p.x * (int)g.column_taps, band_offsets + p.band * band_pitch, span.y, column);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (quads) {
        uint quad_bits = tiling.width_bits - 2;
        /* Each quarter of the tile's work-items takes every fourth row. */
        uint quad_start = 4 * (p.in_tile & ((1U << quad_bits) - 1));
        column += (int)quad_start - (int)p.in_tile;
        uint element = p.element - p.in_tile + quad_start;
        int y = element < p.elements ? p.top + (int)(p.in_tile >> quad_bits) : p.bottom;
        global OUT *to = out + y * g.out_row + element;
#pragma unroll 2
        for (; y < p.bottom; y += 4, to += 4 * g.out_row) {
            REAL(4) sum = sum_down_quad(g, TABLES, column, span.x, y);
            if (FINITE || all(isfinite(sum))) {
                STORE_ALIGNED(OUT, sum, to);
                continue;
            }
            for (int i = 0; i < 4; i++, sum = sum.yzwx) {
                STORE(OUT, in_range(sum.x, g, TABLES, in, y, element + i), to + i);
            }
        }
    } else if (p.element < p.elements) {
        global OUT *to = out + p.top * g.out_row + p.out_element;
        for (int y = p.top; y < p.bottom; y++, to += g.out_row) {
            STORE(OUT, in_range(sum_down(g, TABLES, column, span.x, y), g, TABLES, in, y, p.element), to);
        }
    }
}
