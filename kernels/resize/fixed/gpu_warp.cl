/* The warp of warp.cl for GPUs. */

#include "resize/fixed/gpu_read.cl"
#include "resize/fixed/gpu_write.cl"
#include "resize/fixed/warp.cl"

KERNEL fixed_warp(SOURCES JOBS, OUTPUT) {
    Assignment mine = find_job(jobs + first_job, job_count, PASS_DOWN);
    int width = mine.job->passes[PASS_ACROSS].inputs;
    int height = mine.job->passes[PASS_DOWN].inputs;
    Share share = share_of(mine);
    uint pixels[4] = {0};
    int touched[4] = {0};
    if (share.row_shown) {
        OPEN_READER(mine, PLANES)
        Warp warp = warp_of(mine, tables);
        EACH_OF_FOUR(i) {
            Between across;
            Between down;
            locate(&warp, WORD(share.x, i), share.y, &across, &down);
            int four[4];
            EACH_OF_FOUR(corner) {
                int x = corner & 1 ? across.after : across.before;
                int y = corner & 2 ? down.after : down.before;
                int4 levels = read_pixel(&reader, clamp(y, 0, height - 1), clamp(x, 0, width - 1));
                four[corner] =
                    is_below(x, width) & is_below(y, height) ? levels.x | levels.y << 8 | levels.z << 16 : warp.fill;
            }
            pixels[i] = blend(four, across.part, down.part);
            touched[i] = -touches(&across, &down, width, height);
        }
    }
    share.shown &= (int4)(touched[0], touched[1], touched[2], touched[3]);
    OPEN_WRITER(mine)
    write_share(&writer, &share, pixels);
}
