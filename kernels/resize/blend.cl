/* Blends on a GPU, where the output's rows follow the order of the input's. A work-item walks down a band with COLUMNS
 * elements: a tile's width apart, or with QUADS four neighbours, which it stores together. It sums across each input
 * row once, and keeps the last two such sums in registers. After each, it writes the output rows that end there.
 *
 * `band_offsets` is padded to whole batches of BATCH rows, whose loads are in flight together. */

#define BLEND 1
#define WITHIN_RANGE 1

#include "resize/tiling.cl"

/* All that an output row needs, in one load: its weights' bits, then the band's row that is its lower tap. */
#if DOUBLE
typedef long4 RowBlend;
#else
typedef int4 RowBlend;
#endif
#define AS_REAL GLUE(as_, real)

#define EACH_COLUMN(i) _Pragma("unroll") for (int i = 0; i < COLUMNS; i++)
#define EACH_ROW(j) _Pragma("unroll") for (int j = 0; j < BATCH; j++)

INLINE real blend_two(real first_weight, real first, real second_weight, real second) {
    real sum = ADD_TAP(real, NO_TAPS, first_weight, first);
    return ADD_TAP(real, sum, second_weight, second);
}

KERNEL resize_blend(RESIZE_PARAMETERS, Tiling tiling, BAND_PARAMETERS, global const RowBlend *restrict blends) {
    Place p = place_of_item(g, tiling);
    uint apart = QUADS ? 1 : 1U << tiling.width_bits;
    uint first = (p.tile * COLUMNS << tiling.width_bits) + p.in_tile * (QUADS ? COLUMNS : 1);
    if (first >= p.elements) {
        return;
    }
    uint from[COLUMNS];
    uint to[COLUMNS];
    REAL(2) across[COLUMNS];
    real above[COLUMNS];
    bool inside[COLUMNS];
    EACH_COLUMN(i) {
        inside[i] = first + i * apart < p.elements;
        uint element = inside[i] ? first + i * apart : first;
        uint x = divide(element, tiling.inner);
        uint channel = element - x * (uint)g.inner;
        from[i] = first_column[x] * (uint)g.in_column + channel * (uint)g.in_channel;
        to[i] = x * (uint)g.out_column + channel * (uint)g.out_channel;
        across[i] = ((global const REAL(2) *)column_weights)[x];
        above[i] = 0;
    }
    in += in_offset + p.in_plane + band_starts[p.band];
    out += out_offset + p.out_plane + p.top * g.out_row;
    band_offsets += p.band * band_pitch;
    blends += p.top;
    int rows_left = p.bottom - p.top;
    RowBlend down = *blends;
#pragma unroll 1
    for (int row = 0; rows_left > 0; row += BATCH) {
        real sums[BATCH][COLUMNS];
        REAL(2) taps[BATCH][COLUMNS];
        EACH_ROW(j) {
            global const IN *left = in + band_offsets[row + j];
            global const IN *right = left + TAP_STEP(g.column_taps, g.in_column);
            EACH_COLUMN(i) {
                taps[j][i] = (REAL(2))(LOAD(IN, left + from[i]), LOAD(IN, right + from[i]));
            }
        }
        EACH_ROW(j) {
            EACH_COLUMN(i) {
                sums[j][i] = blend_two(across[i].x, taps[j][i].x, across[i].y, taps[j][i].y);
            }
        }
        EACH_ROW(j) {
#pragma unroll 1
            for (; rows_left > 0 && (int)down.z == row + j; rows_left--, out += g.out_row, down = *++blends) {
                PACK values = 0;
                EACH_COLUMN(i) {
                    LANE(values, i) = blend_two(AS_REAL(down.x), above[i], AS_REAL(down.y), sums[j][i]);
                    if (!QUADS && inside[i]) {
                        STORE(OUT, LANE(values, i), out + to[i]);
                    }
                }
                if (QUADS) {
                    STORE_ALIGNED(OUT, values, out + first);
                }
            }
            EACH_COLUMN(i) {
                above[i] = sums[j][i];
            }
        }
    }
}
