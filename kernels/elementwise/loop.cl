/* The loop of every elementwise kernel, over one packed axis and a walk of the others. A kernel defines `compute`, and
 * calls `compute_all`.
 *
 * On a GPU each work-item does one pack. On a CPU each does `tiles_per_item` tiles of `tile_packs` packs. */
#pragma once

#include "lib/bypass.cl"
#include "lib/walk.cl"

typedef struct {
    Index tiles; /* on a GPU, a tile is one pack */
    Index tiles_per_row, tile_packs, tiles_per_item;
    Index columns; /* if INTERLEAVED: a short dimension inside the packed one, which neighbours share out */
    Offsets column;
    PackedAxis axis;
    Walk rows;
    Index uncached; /* whether a CPU should store past its caches */
} ElementwiseGeometry;

/* A kernel names those that it has. */
typedef struct {
    global const IN *in, *aux;
    global const real *factors;
    global OUT *out;
    Index second_factor;
    real factor, shift;
} Tensors;

/* Reads a pack with read_NAME; `bit` is that input's in SPLAT. */
#if ALIGNED
#define READ(NAME, T, p, gap, count, bit) (SPLAT & bit ? read_##NAME(p, 0, V) : LOAD_ALIGNED(T, p))
#else
#define READ(NAME, T, p, gap, count, bit) read_##NAME(p, gap, count)
#endif
#define READ_IN(tensors, at, gap, count) READ(in, IN, tensors.in + at.in, gap.in, count, SPLAT_IN)
#define READ_AUX(tensors, at, gap, count) READ(in, IN, tensors.aux + at.aux, gap.aux, count, SPLAT_AUX)

INLINE PACK compute(Tensors tensors, Offsets at, Offsets gap, int count);

INLINE void compute_pack(Tensors tensors, Offsets at, Offsets gap, int count) {
    write_out(compute(tensors, at, gap, count), tensors.out + at.out, gap.out, count);
}

INLINE void compute_all(Tensors tensors, const ElementwiseGeometry *g) {
#if COOPERATIVE
    Index tile = (Index)get_group_id(0) * GROUP_SIZE + get_local_id(0);
    if (tile < g->tiles) {
        Offsets at = {0, 0, 0, 0};
        if (INTERLEAVED) {
            Index outer = quotient(tile, g->columns);
            at = times(g->column, tile - outer * g->columns);
            tile = outer;
        }
        if (g->rows.rank > 0) {
            Index row = quotient(tile, g->tiles_per_row);
            at = advance(at, locate(&g->rows, row), 1);
            tile -= row * g->tiles_per_row;
        }
        compute_pack(tensors, advance(at, g->axis.step, tile), g->axis.gap, count_of(&g->axis, tile));
    }
#else
    Index first = get_global_id(0) * g->tiles_per_item;
    for (Index tile = first; tile < min(first + g->tiles_per_item, g->tiles); tile++) {
        Index row = quotient(tile, g->tiles_per_row);
        Index pack = (tile - row * g->tiles_per_row) * g->tile_packs;
        Index end = min(pack + g->tile_packs, g->axis.packs);
        Offsets at = advance(locate(&g->rows, row), g->axis.step, pack);
        /* The usual case has a loop of its own, in which the compiler knows the gaps. */
        if (g->axis.gap.in == 1 && g->axis.gap.out == 1) {
            Offsets gap = {1, 1, g->axis.gap.aux, g->axis.gap.scratch};
            global OUT *to = tensors.out + at.out;
            bool bypasses = g->uncached && can_bypass(to) && (global void *)to != tensors.in + at.in;
            for (Index whole = min(end, g->axis.long_packs); pack < whole; pack++) {
                PREFETCH((global const uchar *)(tensors.in + at.in) + PREFETCH_BYTES);
                if (tensors.aux != 0) {
                    PREFETCH((global const uchar *)(tensors.aux + at.aux) + PREFETCH_BYTES);
                }
                if (bypasses) {
                    write_past_cache(compute(tensors, at, gap, V), tensors.out + at.out);
                } else {
                    compute_pack(tensors, at, gap, V);
                }
                at = advance(at, gap, V);
            }
        }
        for (; pack < end; pack++) {
            compute_pack(tensors, at, g->axis.gap, count_of(&g->axis, pack));
            at = advance(at, g->axis.step, 1);
        }
    }
    if (g->uncached) {
        END_BYPASS();
    }
#endif
}
