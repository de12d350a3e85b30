/* Both of Pillow's passes in one launch, for GPUs and for boxes that are resized only once: the host would take longer
 * over their tables than the GPU over the resize. A group makes the weights of its own tile, in Pillow's order of
 * operations and so with its bits. It then sums across, STAGED lines at a time, and down.
 *
 * A job's pictures are all the same one, each with a BoxAxis for each pass. No output has more than TAPS inputs. */

#include "resize/fixed/gpu_read.cl"
#include "resize/fixed/gpu_write.cl"

typedef struct {
    double start, step;
    int offset;     /* of the resized box in the frame */
    int first, end; /* the part of the frame that shows the picture */
    int radius;     /* 1 for the bilinear filter, and 2 for the bicubic */
} BoxAxis;

#define TILE_WIDTH (4 * APART)
#define TILE_HEIGHT (GROUP_SIZE / APART)

/* Of the tile's columns, and then of its rows. */
typedef struct {
    int from[TILE_WIDTH + TILE_HEIGHT], to[TILE_WIDTH + TILE_HEIGHT];
    int weights[TAPS][TILE_WIDTH + TILE_HEIGHT];
} Windows;

INLINE double weight_at(double distance, int radius) {
    double d = fabs(distance);
    if (radius == 1) {
        return d < 1 ? 1 - d : 0;
    }
    return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : d < 2 ? (((d - 5) * d + 8) * d - 4) * -0.5 : 0;
}

/* A place in the margin gets the window of the nearest output. */
INLINE void weigh(BoxAxis axis, uint place, int inputs, local Windows *windows, int index) {
    double widening = fmax(axis.step, 1.0);
    double narrowing = 1 / widening;
    int output = (int)clamp(place, (uint)axis.first, (uint)axis.end - 1) - axis.offset;
    double centre = axis.start + (output + 0.5) * axis.step;
    int from = fmax(centre - axis.radius * widening + 0.5, 0.0);
    int to = fmin(centre + axis.radius * widening + 0.5, (double)inputs);
    double sum = 0;
    for (int input = from; input < to; input++) {
        sum += weight_at((input - centre + 0.5) * narrowing, axis.radius);
    }
    for (int input = from; input < to; input++) {
        double weight = weight_at((input - centre + 0.5) * narrowing, axis.radius) / sum;
        windows->weights[input - from][index] = (int)(weight * (1 << 22) + (weight < 0 ? -0.5 : 0.5));
    }
    windows->from[index] = from;
    windows->to[index] = to;
}

INLINE uint to_pixel(int4 sums) {
    int4 levels = LEVELS(int4, sums);
    return levels.x | levels.y << 8 | levels.z << 16;
}

KERNEL fixed_box(SOURCES JOBS, OUTPUT) {
    local Windows windows;
    /* The spare columns spread a column's lines over the memory's banks. */
    local uint staged[STAGED][TILE_WIDTH + APART];
    Assignment mine = find_job(jobs + first_job, job_count, PASS_DOWN);
    global const Pass *passes = mine.job->passes;
    global const BoxAxis *axes = (global const BoxAxis *)(tables + passes[PASS_DOWN].table) + 2 * mine.picture;
    OPEN_READER(mine, PLANES)
    Share share = share_of(mine);
    uint me = get_local_id(0);
    uint row = TILE_WIDTH + me / APART;
    for (uint i = me; i < TILE_WIDTH + TILE_HEIGHT; i += GROUP_SIZE) {
        int pass = i < TILE_WIDTH ? PASS_ACROSS : PASS_DOWN;
        uint before = i < TILE_WIDTH ? share.columns.x - me % APART : share.row - row;
        weigh(axes[pass], before + i, passes[pass].inputs, &windows, i);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int4 sums[4] = {(int4)ONE_HALF, (int4)ONE_HALF, (int4)ONE_HALF, (int4)ONE_HALF};
    int top = windows.from[TILE_WIDTH];
    int bottom = windows.to[TILE_WIDTH + TILE_HEIGHT - 1];
    do {
        int lines = min(bottom - top, STAGED);
        for (uint i = me; i < lines * TILE_WIDTH; i += GROUP_SIZE) {
            uint column = i % TILE_WIDTH;
            int from = windows.from[column];
            int4 across = ONE_HALF;
#pragma unroll 1
            for (int tap = 0; tap < windows.to[column] - from; tap++) {
                across += read_pixel(&reader, top + i / TILE_WIDTH, from + tap) * windows.weights[tap][column];
            }
            staged[i / TILE_WIDTH][column] = to_pixel(across);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        int first = windows.from[row] - top;
#pragma unroll 1
        for (int line = max(first, 0); line < min(windows.to[row] - top, lines); line++) {
            int weight = windows.weights[line - first][row];
            EACH_OF_FOUR(i) {
                int pixel = staged[line][me % APART + i * APART];
                sums[i] += (int4)(pixel & 255, pixel >> 8 & 255, pixel >> 16, 0) * weight;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        top += lines;
    } while (top < bottom);

    uint pixels[4] = {to_pixel(sums[0]), to_pixel(sums[1]), to_pixel(sums[2]), to_pixel(sums[3])};
    uint first = axes[PASS_ACROSS].first;
    bool row_shown = share.row >= (uint)axes[PASS_DOWN].first && share.row < (uint)axes[PASS_DOWN].end;
    share.shown = share.columns - first < (row_shown ? axes[PASS_ACROSS].end - first : 0);
    OPEN_WRITER(mine)
    write_share(&writer, &share, pixels);
}
