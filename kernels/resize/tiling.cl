/* How gpu.cl, blend.cl and shrink.cl share out their work. A group makes one tile: a band of output rows, 2^width_bits
 * elements wide. Where rows are shorter than the group, it takes the same tile of several planes. Tiles run fastest,
 * then bands, then planes. */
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
    long band_rows, width_bits;
} Tiling;

/* For each band, `band_spans` holds its lowest input row's number and its count of rows, `band_starts` that row's
 * offset, and `band_offsets` the offsets of all its rows from there, `band_pitch` to a band. */
#define BAND_PARAMETERS                                                                                                \
    global const long *restrict band_starts, global const int2 *restrict band_spans,                                   \
        global const uint *restrict band_offsets, uint band_pitch

/* A work-item's element in the rows from `top` up to `bottom`. */
typedef struct {
    uint tile, in_tile, band, element, x;
    uint elements; /* in a row; 0 past the last plane */
    int top, bottom;
    long in_plane, out_plane, in_channel, out_element; /* offsets */
} Place;

static inline Place place_of_item(ResizeGeometry g, Tiling tiling) {
    uint width_bits = tiling.width_bits;
    uint strip = divide(get_group_id(0), tiling.tiles);
    uint stack = divide(strip, tiling.bands);
    uint plane = stack * (GROUP_SIZE >> width_bits) + ((uint)get_local_id(0) >> width_bits);
    uint picture = divide(plane, tiling.planes_per_picture);
    uint plane_in_picture = plane - picture * (uint)tiling.planes_per_picture.value;
    Place p;
    p.in_tile = (uint)get_local_id(0) & ((1U << width_bits) - 1);
    p.band = strip - stack * (uint)tiling.bands.value;
    p.tile = (uint)get_group_id(0) - strip * (uint)tiling.tiles.value;
    p.element = (p.tile << width_bits) + p.in_tile;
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
