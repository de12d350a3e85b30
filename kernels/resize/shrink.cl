/* For GPUs, where antialiasing gives a row many taps. A group makes part of one output row. It first sums down every
 * input column that the part reads, with neighbouring loads, into a line in local memory; then across that.
 *
 * Parts run fastest, then rows, then planes. */

#include "resize/taps.cl"

#define COLUMNS 4 /* that a work-item sums together, so that their loads overlap */

static inline void sum_down(ResizeGeometry g, Tables t, global const IN *left, int y, int count, local real *line) {
    global const real *weights = t.row_weights + y * (int)g.row_taps;
    global const long *offsets = t.row_offsets + t.first_row[y];
    for (int at = get_local_id(0); at < count; at += COLUMNS * GROUP_SIZE) {
        global const IN *column[COLUMNS];
        real sum[COLUMNS];
#pragma unroll
        for (int i = 0; i < COLUMNS; i++) {
            uint element = min(at + i * GROUP_SIZE, count - 1);
            uint x = element / (uint)g.inner;
            column[i] = left + x * g.in_column + (element - x * (uint)g.inner) * g.in_channel;
            sum[i] = NO_TAPS;
        }
#pragma unroll 4
        for (int j = 0; j < (int)g.row_taps; j++) {
            real weight = weights[j];
#pragma unroll
            for (int i = 0; i < COLUMNS; i++) {
                real value = LOAD(IN, column[i] + offsets[j]);
                sum[i] = ADD_TAP(real, sum[i], weight, value);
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

/* `part_spans` holds each part's lowest input column and its count of them. `weights_by_tap` is column_weights
 * transposed, so that neighbouring work-items load neighbouring weights. */
KERNEL resize_shrink(RESIZE_PARAMETERS, int parts, int part_columns, global const int2 *restrict part_spans,
                     global const real *restrict weights_by_tap, local real *line) {
    uint row = (uint)get_group_id(0) / parts;
    uint part = (uint)get_group_id(0) - row * parts;
    uint plane = row / (uint)g.rows;
    int y = row - plane * (uint)g.rows;
    uint inner = g.inner;
    int2 span = part_spans[part];
    in += in_offset + plane_offset(g, plane, g.in_picture, g.in_channel);
    out += out_offset + plane_offset(g, plane, g.out_picture, g.out_channel) + y * g.out_row;

    sum_down(g, TABLES, in + span.x * g.in_column, y, span.y * inner, line);
    barrier(CLK_LOCAL_MEM_FENCE);

    uint columns = (uint)g.elements / inner;
    uint end = min((part + 1) * part_columns, columns) * inner;
    for (uint element = part * part_columns * inner + get_local_id(0); element < end; element += GROUP_SIZE) {
        uint x = element / inner;
        local const real *tap = line + (first_column[x] - span.x) * inner + (element - x * inner);
        real sum = NO_TAPS;
        for (int k = 0; k < (int)g.column_taps; k++) {
            real weight = weights_by_tap[k * columns + x];
            real value = tap[k * inner];
            sum = ADD_TAP(real, sum, weight, value);
        }
        STORE(OUT, in_range(sum, g, TABLES, in, y, element), out + element_offset(g, element));
    }
}
