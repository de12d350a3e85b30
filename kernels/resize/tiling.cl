/* resize_tiling: how resize_gpu.cl and resize_blend.cl share out their work. A group makes one tile, a band of output
 * rows by a power of two of elements (its lanes). Where rows are shorter than the group, it takes the same tile of
 * several planes. Launch groups of GROUP_SIZE, with tiles running fastest, then bands, then planes. */
#pragma once

#include "resize/taps.cl"

/* Divides numbers below 2^31 with one multiplication. */
typedef struct {
    long value, multiplier, shift;
} Divisor;

static inline uint divide(uint number, Divisor by) {
    return (ulong)number * (uint)by.multiplier >> ((uint)by.shift & 63);
}

typedef struct {
    Divisor tiles, bands, planes_per_picture, inner;
    long band_rows, lane_bits;
} Tiling;

/* All that a blend needs for an output row, in one load: its weights' bits, then where its two taps are. */
#ifdef DOUBLE
typedef long4 RowBlend;
#else
typedef int4 RowBlend;
#endif
#define AS_REAL GLUE(as_, real)

/* A work-item's element in the rows from `top` up to `bottom`. */
typedef struct {
    uint lane, band, element, x;
    uint elements; /* in a row; 0 past the last plane */
    int top, bottom;
    long in_plane, out_plane, in_channel, out_element; /* offsets */
} Place;

static inline Place place_of_item(Geometry g, Tiling tiling) {
    uint lane_bits = tiling.lane_bits;
    uint strip = divide(get_group_id(0), tiling.tiles);
    uint stack = divide(strip, tiling.bands);
    uint plane = stack * (GROUP_SIZE >> lane_bits) + ((uint)get_local_id(0) >> lane_bits);
    uint picture = divide(plane, tiling.planes_per_picture);
    uint plane_in_picture = plane - picture * (uint)tiling.planes_per_picture.value;
    Place p;
    p.lane = (uint)get_local_id(0) & ((1U << lane_bits) - 1);
    p.band = strip - stack * (uint)tiling.bands.value;
    p.element = (((uint)get_group_id(0) - strip * (uint)tiling.tiles.value) << lane_bits) + p.lane;
    p.x = divide(p.element, tiling.inner);
    p.elements = plane < (uint)g.planes ? (uint)g.elements : 0;
    p.top = p.band * (int)tiling.band_rows;
    p.bottom = min(p.top + (int)tiling.band_rows, (int)g.rows);
    uint channel = p.element - p.x * (uint)tiling.inner.value;
    p.in_plane = picture * g.in_picture + plane_in_picture * g.in_channel;
    p.out_plane = picture * g.out_picture + plane_in_picture * g.out_channel;
    p.in_channel = channel * g.in_channel;
    p.out_element = p.x * g.out_column + channel * g.out_channel;
    return p;
}
