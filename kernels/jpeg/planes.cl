/* The `samples` of the wanted units: a plane for each component, one after another. */
#pragma once

#include "jpeg/file.cl"

typedef struct {
    uint across, down; /* its blocks in a unit */
    uint first_block;  /* in a unit */
    uint row;          /* bytes */
    global uchar *samples;
} SamplePlane;

INLINE SamplePlane plane_of(global const JpegFile *file, global uchar *scratch, uint component) {
    uint across = component == 0 ? file->luma_across : file->chroma_across;
    uint down = component == 0 ? file->luma_down : file->chroma_down;
    uint first = component == 0 ? 0 : (uint)file->luma_across * (uint)file->luma_down + (component - 1) * across * down;
    uint units = (uint)file->unit_columns * (uint)file->unit_rows;
    return (SamplePlane){across, down, first, 8 * across * (uint)file->unit_columns,
                         SCRATCH(uchar, samples) + 64 * (ulong)(units * first)};
}
