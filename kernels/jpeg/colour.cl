/* Makes the wanted pixels, upright, with libjpeg's interpolation of chroma and its conversion to RGB. A group makes a
 * square TILE, which reads as few rows of a picture that lies on its side as of any other. A work-item makes four
 * neighbours in each of several rows. */

#include "jpeg/planes.cl"

#define ABREAST (TILE / 4)

/* How one axis of the chroma is interpolated. */
typedef struct {
    int halved;  /* 1 or 0 */
    int blended; /* 1 or 0 */
    int last;    /* the last sample that is part of the picture */
} ChromaAxis;

/* Returns the sample nearest to a pixel, and the next nearest. */
INLINE uint2 neighbours(ChromaAxis axis, int at) {
    int near = at >> axis.halved;
    return (uint2)(near, clamp(near + axis.blended * (2 * (at & 1) - 1), 0, axis.last));
}

INLINE int chroma_at(global const uchar *samples, uint2 rows, uint2 columns, int bias) {
    int near = 3 * samples[rows.x + columns.x] + samples[rows.y + columns.x];
    int far = 3 * samples[rows.x + columns.y] + samples[rows.y + columns.y];
    return ((3 * near + far + bias) >> 4) - 128;
}

/* Returns red, green and blue from the lowest byte up. The factors have 16 fractional bits. */
INLINE uint rgb_of(int luma, int blue, int red) {
    int base = (luma << 16) + (1 << 15);
    return clamp((base + 91881 * red) >> 16, 0, 255) | clamp((base - 22554 * blue - 46802 * red) >> 16, 0, 255) << 8 |
           clamp((base + 116130 * blue) >> 16, 0, 255) << 16;
}

INLINE void write_pixels(global uchar *to, const uint pixels[4], int count) {
    if (count >= 4 && ((uintptr_t)to & 3) == 0) {
        global uint *words = (global uint *)to;
        words[0] = pixels[0] | pixels[1] << 24;
        words[1] = pixels[1] >> 8 | pixels[2] << 16;
        words[2] = pixels[2] >> 16 | pixels[3] << 8;
        return;
    }
#pragma unroll
    for (int at = 0; at < 12; at++) {
        if (at / 3 < count) {
            to[at] = pixels[at / 3] >> 8 * (at % 3);
        }
    }
}

/* The samples of a declined file are unspecified, and so are its pixels. */
KERNEL jpeg_colour(BATCH, global uchar *restrict out) {
    FIND_FILE(BY_TILES)
    SamplePlane luma = plane_of(file, scratch, 0);
    SamplePlane blue = plane_of(file, scratch, 1);
    SamplePlane red = plane_of(file, scratch, 2);
    int2 origin = (int2)((int)file->left_unit * 8 * luma.across, (int)file->top_unit * 8 * luma.down);
    int2 halved = (int2)(luma.across > blue.across, luma.down > blue.down);
    int2 last = ((int2)(file->width, file->height) - 1 - origin) >> halved;
    /* libjpeg repeats chroma that is halved across and then at most two wide. */
    int2 blended = halved.x == 1 && file->width <= 4 ? (int2)0 : halved;
    ChromaAxis across = {halved.x, blended.x, last.x};
    ChromaAxis down = {halved.y, blended.y, last.y};

    int columns = file->columns;
    int rows = file->rows;
    int2 corner = (int2)(file->left, file->top) - origin;
    bool transposed = file->transposed;
    bool mirror_x = file->mirror_x;
    bool mirror_y = file->mirror_y;
    uint tiles = divide_up(columns, TILE);
    int left = group % tiles * TILE + me % ABREAST * 4;
    int top = group / tiles * TILE;
    int bottom = left < columns ? min(top + TILE, rows) : 0;
    for (int row = top + me / ABREAST; row < bottom; row += GROUP_SIZE / ABREAST) {
        uint pixels[4];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            int column = min(left + i, columns - 1);
            int2 turned = (int2)(mirror_x ? columns - 1 - column : column, mirror_y ? rows - 1 - row : row);
            int2 at = corner + (transposed ? turned.yx : turned);
            uint level = luma.samples[(uint)at.y * luma.row + at.x];
            if (blue.across == 0) {
                pixels[i] = level * 0x010101;
                continue;
            }
            /* libjpeg's rounding alternates, so that it has no drift. */
            int bias = blended.x & blended.y ? 8 - (at.x & 1) : 4 + 4 * ((blended.x ? at.x : at.y) & 1);
            uint2 chroma_rows = neighbours(down, at.y) * blue.row;
            uint2 chroma_columns = neighbours(across, at.x);
            pixels[i] = rgb_of(level, chroma_at(blue.samples, chroma_rows, chroma_columns, bias),
                               chroma_at(red.samples, chroma_rows, chroma_columns, bias));
        }
        write_pixels(out + file->out + row * file->out_row + 3 * left, pixels, columns - left);
    }
}
