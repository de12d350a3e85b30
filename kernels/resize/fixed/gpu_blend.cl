/* OpenCV's linear filter of job.cl for GPUs. */

#include "resize/fixed/gpu_read.cl"
#include "resize/fixed/gpu_write.cl"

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

KERNEL fixed_blend(SOURCES JOBS, OUTPUT) {
    Assignment mine = find_job(jobs + first_job, job_count, PASS_DOWN);
    Pass across = mine.job->passes[PASS_ACROSS];
    Pass down = mine.job->passes[PASS_DOWN];
    Share share = share_of(mine);
    uint pixels[4] = {0};
    if (share.row_shown) {
        OPEN_READER(mine, PLANES)
        int4 lines = linear_taps(down, tables, share.y);
        EACH_OF_FOUR(i) {
            int4 columns = linear_taps(across, tables, WORD(share.x, i));
            int4 upper = lines.z * blend_across(&reader, across.taps > 1, lines.x, columns);
            int4 lower = down.taps > 1 ? lines.w * blend_across(&reader, across.taps > 1, lines.y, columns) : (int4)0;
            uint4 levels = as_uint4(BLENDED_DOWN(upper, lower));
            pixels[i] = levels.x | levels.y << 8 | levels.z << 16 | levels.w << 24;
        }
    }
    OPEN_WRITER(mine)
    write_share(&writer, &share, pixels);
}
