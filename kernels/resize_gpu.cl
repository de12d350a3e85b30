/* resize_gpu: a group makes one tile, a band of output rows by a power of two of elements (its lanes). Where rows are
 * shorter than the group, it takes the same tile of several planes. Each work-item first sums across for one element of
 * every input row that the band reads, into local memory; then the group sums down from there.
 *
 * Launch groups of GROUP_SIZE, with tiles running fastest, then bands, then planes. */

typedef struct {
    long tiles, bands, band_rows, lane_bits;
} Tiling;

/* Fills `column`, whose entries are GROUP_SIZE apart. BATCH rows go together so that their loads overlap. */
static inline void sum_across(Geometry g, global const T *taps, global const real *weights, global const long *offsets,
                              int rows, local real *column) {
    long step = TAP_STEP(g.column_taps, g.in_column);
    for (int row = 0; row < rows; row += BATCH) {
        global const T *tap[BATCH];
        real sum[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            tap[i] = taps + offsets[min(row + i, rows - 1)];
            sum[i] = NO_TAPS;
        }
        for (int k = 0; k < WEIGHTS(g.column_taps); k++) {
            real weight = weights[k];
            real value[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; i++) {
                value[i] = LOAD(T, tap[i]);
                tap[i] += step;
            }
#pragma unroll
            for (int i = 0; i < BATCH; i++) {
                sum[i] = ADD_TAP(real, sum[i], weight, value[i]);
            }
        }
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            if (row + i < rows) {
                column[(row + i) * GROUP_SIZE] = sum[i];
            }
        }
    }
}

/* Sums down for output row y, from a column of the tile whose first entry is the input row numbered `lowest`. */
#define SUM_DOWN(name, type, pitch)                                                                                    \
    static inline type name(Geometry g, Tables t, local const type *column, int lowest, int y) {                       \
        local const type *tap = column + (t.first_row[y] - lowest) * (pitch);                                          \
        global const real *weights = t.row_weights + y * WEIGHTS(g.row_taps);                                          \
        type sum = NO_TAPS;                                                                                            \
        for (int j = 0; j < WEIGHTS(g.row_taps); j++) {                                                                \
            real weight = weights[j];                                                                                  \
            type value = tap[j * TAP_STEP(g.row_taps, pitch)];                                                         \
            sum = ADD_TAP(type, sum, weight, value);                                                                   \
        }                                                                                                              \
        return sum;                                                                                                    \
    }
SUM_DOWN(sum_down, real, GROUP_SIZE)
SUM_DOWN(sum_down_quad, REAL(4), GROUP_SIZE / 4)

/* `quads` says that output rows are dense and aligned to 4 elements. `band_spans` holds each band's lowest input row
 * number and its count of them. */
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
resize_gpu(RESIZE_PARAMETERS, Tiling tiling, int quads, global const int2 *restrict band_spans, local REAL(4) * tile) {
    uint item = get_local_id(0);
    uint lane_bits = tiling.lane_bits;
    uint lane = item & ((1U << lane_bits) - 1);
    uint strip = (uint)get_group_id(0) / (uint)tiling.tiles;
    uint stack = strip / (uint)tiling.bands;
    uint band = strip - stack * (uint)tiling.bands;
    uint left = ((uint)get_group_id(0) - strip * (uint)tiling.tiles) << lane_bits;
    long plane = (long)stack * (GROUP_SIZE >> lane_bits) + (item >> lane_bits);
    uint element = left + lane;
    uint elements = plane < g.planes ? (uint)g.elements : 0;
    int2 span = band_spans[band];
    int top = band * (int)tiling.band_rows;
    int bottom = min(top + (int)tiling.band_rows, (int)g.rows);
    in += in_offset + plane_offset(g, plane, g.in_picture, g.in_channel);
    out += out_offset + plane_offset(g, plane, g.out_picture, g.out_channel);

    local real *column = (local real *)tile + item;
    if (element < elements) {
        sum_across(g, in + tap_offset(g, first_column, element),
                   column_weights + element / (uint)g.inner * WEIGHTS(g.column_taps), row_offsets + span.x, span.y,
                   column);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (quads) {
        /* Each quarter of the lanes takes every fourth row. */
        uint quad = lane & ((1U << (lane_bits - 2)) - 1);
        element = left + 4 * quad;
        int y = top + (lane >> (lane_bits - 2));
        global T *to = out + y * g.out_row + element;
        for (; y < bottom && element < elements; y += 4, to += 4 * g.out_row) {
            REAL(4) sum = sum_down_quad(g, TABLES, tile + (item - lane) / 4 + quad, span.x, y);
            if (BLEND || all(isfinite(sum))) {
                STORE_ALIGNED(T, 4, sum, to);
                continue;
            }
            for (int i = 0; i < 4; i++, sum = sum.yzwx) {
                STORE(T, in_range(sum.x, g, TABLES, in, y, element + i), to + i);
            }
        }
    } else if (element < elements) {
        global T *to = out + top * g.out_row + element_offset(g, element);
        for (int y = top; y < bottom; y++, to += g.out_row) {
            STORE(T, in_range(sum_down(g, TABLES, column, span.x, y), g, TABLES, in, y, element), to);
        }
    }
}
