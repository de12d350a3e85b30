/* The kernels of job.cl for GPUs. A launch divides a picture into units, and each work-item takes UNITS of them. YUV
 * says that the pictures are video frames, whose pixels are converted as they are read.
 *
 * `rows` has 4 bytes a pixel. Pillow's table holds the weights in fours, every output's first four and then every
 * output's next, followed by each output's first input. */

#include "preprocess/job.cl"

#define PLANES (YUV ? 3 : 1)

/* A unit's place in rows of `per_row` units. */
typedef struct {
    int row, column;
} Unit;

static inline Unit first_unit(uint group, uint per_row) {
    ulong unit = (ulong)group * GROUP_SIZE * UNITS + get_local_id(0);
    uint row = unit / per_row;
    return (Unit){row, (uint)unit - row * per_row};
}

static inline Unit next_unit(Unit unit, int per_row) {
    for (unit.column += GROUP_SIZE; unit.column >= per_row; unit.column -= per_row) {
        unit.row++;
    }
    return unit;
}

static inline uint pack_levels(int4 levels) {
    return levels.x | levels.y << 8 | levels.z << 16 | (uint)levels.w << 24;
}

static inline uint to_pixel(int4 sum) {
    return pack_levels(LEVELS(int4, sum + ONE_HALF));
}

static inline global const int *first_inputs(global const Pass *pass, global const int *tables) {
    return tables + pass->table + 4 * pass->outputs * pass->steps;
}

/* Reads a pixel a byte at a time, with any strides. */
INLINE int4 read_pixel(const Reader *reader, int line, int x) {
    global const uchar *at = line_of(reader, 0, line) + x * reader->pixel[0];
#if YUV
    int rgb[3];
    yuv_to_rgb(reader->matrix, *at, line_of(reader, 1, line)[(x >> 1) * reader->pixel[1]],
               line_of(reader, 2, line)[(x >> 1) * reader->pixel[2]], rgb);
    return (int4)(rgb[0], rgb[1], rgb[2], 0);
#else
    int channels = reader->channels;
    long step = reader->channel;
    return (int4)(at[0], channels > 1 ? at[step] : 0, channels > 2 ? at[2 * step] : 0, channels > 3 ? at[3 * step] : 0);
#endif
}

#define WRITE_CHANNELS(type, value)                                                                                    \
    _Pragma("unroll") for (int c = 0; c < 4; c++) {                                                                    \
        uint level = shown ? pixel >> (writer->picks >> 8 * c & 31) & 255 : MARGIN_LEVEL;                              \
        if (c < writer->channels) {                                                                                    \
            ((global type *)writer->frame)[at + c * writer->channel] = value;                                          \
        }                                                                                                              \
    }

INLINE void write_at(const Writer *writer, long at, bool shown, uint pixel) {
    if (writer->element_bytes == 4) {
        WRITE_CHANNELS(uint, VALUES_OF(writer->values, c)[level])
    } else if (writer->element_bytes == 2) {
        WRITE_CHANNELS(ushort, VALUES_OF(writer->values, c)[level])
    } else {
        WRITE_CHANNELS(uchar, shown ? level : VALUES_OF(writer->values, c)[level])
    }
}

/* Writes a pixel of the frame, or the margin's colour unless it is `shown`. */
INLINE void write_pixel(const Writer *writer, Unit unit, bool shown, uint pixel) {
    if (!writer->patched) {
        write_at(writer, unit.row * writer->row + unit.column * writer->column, shown, pixel);
        return;
    }
    global const Job *job = writer->job;
    long at = spaced(&job->out_rows, unit.row) + spaced(&job->out_columns, unit.column);
#pragma unroll 1
    for (int repeat = 0; repeat < (int)job->repeats; repeat++) {
        write_at(writer, at + repeat * job->out_repeat, shown, pixel);
    }
}

/* How many bytes sum_packed may read before its first tap and after its last. */
#define UNDERREAD 3
#define OVERREAD 4

/* Sums one pixel of each of LINES lines, whose pixels are `bytes` apart: a constant 1, 3 or 4. A byte costs as much to
 * load as a word, so it loads aligned words, and shifts each pair so that four pixels start on a word. */
INLINE void sum_packed(int bytes, global const uchar **tap, global const int4 *weights, int fours, long outputs,
                       int4 *sum) {
    global const uint *word[LINES];
    uint shift[LINES];
    uint held[LINES];
    int total[LINES][4] = {{0}};
#pragma unroll
    for (int i = 0; i < LINES; i++) {
        uint skew = (uint)(uintptr_t)tap[i] & 3;
        word[i] = (global const uint *)(tap[i] - skew);
        shift[i] = 8 * skew;
        held[i] = *word[i];
    }
    for (int four = 0; four < fours; four++, weights += outputs) {
        int4 loaded = *weights;
        int weight[4] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
        for (int i = 0; i < LINES; i++) {
#pragma unroll
            for (int w = 0; w < 4; w++) {
                if (w < bytes) {
                    uint next = *++word[i];
                    uint levels = ((ulong)next << 32 | held[i]) >> (shift[i] & 31);
                    held[i] = next;
#pragma unroll
                    for (int b = 0; b < 4; b++) {
                        total[i][(4 * w + b) % bytes] += weight[(4 * w + b) / bytes] * (int)(levels >> 8 * b & 255);
                    }
                }
            }
        }
    }
#pragma unroll
    for (int i = 0; i < LINES; i++) {
        sum[i] = (int4)(total[i][0], total[i][1], total[i][2], total[i][3]);
    }
}

/* Sums one pixel of one line: for video frames, for any strides, and for where wide loads would leave the picture. */
INLINE int4 sum_pixels(const Reader *reader, int line, int x, global const int4 *weights) {
    global const Pass *pass = &reader->job->passes[PASS_ACROSS];
    int4 sum = 0;
    for (int k = 0; k < (int)pass->taps; k++) {
        int weight = ((global const int *)(weights + k / 4 * pass->outputs))[k % 4];
        sum += weight * read_pixel(reader, line, x + k);
    }
    return sum;
}

/* A unit is one output column of LINES lines. */
KERNEL preprocess_across(SOURCES JOBS, global uint *restrict rows) {
    Assignment mine = find_job(jobs + first_job, job_count, PASS_ACROSS);
    global const Job *job = mine.job;
    global const Pass *pass = &job->passes[PASS_ACROSS];
    OPEN_READER(mine, PLANES)
    int width = pass->outputs;
    int fours = pass->steps;
    long lines = job->passes[PASS_DOWN].inputs;
    long in_line = reader.line[0];
    long in_pixel = reader.pixel[0];
    long packing = !YUV && (job->channels == 1 || job->in_channel == 1) ? in_pixel : 0;
    long last_wide = job->span - 4 * fours * in_pixel - OVERREAD;
    global const int *first = first_inputs(pass, tables);
    Unit unit = first_unit(mine.group, width);
    rows += job->rows_offset + mine.picture * job->rows_picture;

    for (int done = 0; done < UNITS && (long)unit.row * LINES < lines; done++, unit = next_unit(unit, width)) {
        long line = (long)unit.row * LINES;
        int last = min(lines - line, (long)LINES) - 1;
        long start = line * in_line + first[unit.column] * in_pixel;
        global const int4 *weights = (global const int4 *)(tables + pass->table) + unit.column;
        global uint *to = rows + line * width + unit.column;
        global const uchar *tap[LINES];
        int4 sum[LINES];
#pragma unroll
        for (int i = 0; i < LINES; i++) {
            tap[i] = reader.planes[0] + start + min(i, last) * in_line;
        }
        long wide = start >= UNDERREAD && start + last * in_line <= last_wide ? packing : 0;
        if (wide == 3 && job->channels <= 3) {
            sum_packed(3, tap, weights, fours, width, sum);
        } else if (wide == 4) {
            sum_packed(4, tap, weights, fours, width, sum);
        } else if (wide == 1 && job->channels == 1) {
            sum_packed(1, tap, weights, fours, width, sum);
        } else {
            for (int i = 0; i <= last; i++) {
                to[(long)i * width] = to_pixel(sum_pixels(&reader, line + i, first[unit.column], weights));
            }
            continue;
        }
#pragma unroll
        for (int i = 0; i < LINES; i++) {
            if (i <= last) {
                to[(long)i * width] = to_pixel(sum[i]);
            }
        }
    }
}

static inline uint sum_down(global const uchar4 *tap, long width, global const int4 *weights, int fours, long outputs) {
    int4 sum = 0;
    for (int four = 0; four < fours; four++, weights += outputs, tap += 4 * width) {
        int4 weight = *weights;
        sum += weight.x * convert_int4(tap[0]) + weight.y * convert_int4(tap[width]) +
               weight.z * convert_int4(tap[2 * width]) + weight.w * convert_int4(tap[3 * width]);
    }
    return to_pixel(sum);
}

/* A unit is a pixel of the frame. `rows` has room after it for the loads that only weights of zero make. */
KERNEL preprocess_down(global const uchar4 *restrict rows, JOBS, OUTPUT) {
    Assignment mine = find_job(jobs + first_job, job_count, PASS_DOWN);
    global const Job *job = mine.job;
    Pass across = job->passes[PASS_ACROSS];
    Pass down = job->passes[PASS_DOWN];
    global const int *first = first_inputs(&job->passes[PASS_DOWN], tables);
    global const int4 *weights = (global const int4 *)(tables + down.table);
    Unit unit = first_unit(mine.group, across.frame);
    rows += job->rows_offset + mine.picture * job->rows_picture;
    OPEN_WRITER(mine)

    for (int done = 0; done < UNITS && unit.row < down.frame; done++, unit = next_unit(unit, across.frame)) {
        uint x = unit.column - (int)across.margin;
        uint y = unit.row - (int)down.margin;
        bool shown = y < (uint)down.outputs && x < (uint)across.outputs;
        uint pixel = 0;
        if (shown) {
            pixel =
                sum_down(rows + first[y] * across.outputs + x, across.outputs, weights + y, down.steps, down.outputs);
        }
        write_pixel(&writer, unit, shown, pixel);
    }
}

/* An output's two inputs and two weights, from a table of every first input, every second, and every pair of weights.
 */
static inline int4 linear_taps(Pass pass, global const int *tables, uint output) {
    global const int *entry = tables + pass.table + output;
    int weights = entry[2 * pass.outputs];
    return (int4)(entry[0], entry[pass.outputs], weights & 0xffff, weights >> 16);
}

INLINE int4 blend_across(const Reader *reader, bool blends, int line, int4 taps) {
    int4 sum = taps.z * read_pixel(reader, line, taps.x);
    if (blends) {
        sum += taps.w * read_pixel(reader, line, taps.y);
    }
    return BLENDED_ACROSS(sum);
}

/* A unit is a pixel of the frame. */
KERNEL preprocess_blend(SOURCES JOBS, OUTPUT) {
    Assignment mine = find_job(jobs + first_job, job_count, PASS_DOWN);
    global const Job *job = mine.job;
    Pass across = job->passes[PASS_ACROSS];
    Pass down = job->passes[PASS_DOWN];
    OPEN_READER(mine, PLANES)
    Unit unit = first_unit(mine.group, across.frame);
    OPEN_WRITER(mine)

    for (int done = 0; done < UNITS && unit.row < down.frame; done++, unit = next_unit(unit, across.frame)) {
        uint x = unit.column - (int)across.margin;
        uint y = unit.row - (int)down.margin;
        bool shown = y < (uint)down.outputs && x < (uint)across.outputs;
        uint pixel = 0;
        if (shown) {
            int4 columns = linear_taps(across, tables, x);
            int4 lines = linear_taps(down, tables, y);
            int4 upper = lines.z * blend_across(&reader, across.taps > 1, lines.x, columns);
            int4 lower = down.taps > 1 ? lines.w * blend_across(&reader, across.taps > 1, lines.y, columns) : (int4)0;
            pixel = pack_levels(BLENDED_DOWN(upper, lower));
        }
        write_pixel(&writer, unit, shown, pixel);
    }
}
