/* How a GPU reads a job's picture. YUV says that it is a video frame, whose pixels are converted as they are read. */
#pragma once

#include "resize/fixed/job.cl"

#define PLANES (YUV ? 3 : 1)

/* Returns the pixel of a video frame whose brightness is `luma`. */
INLINE int4 video_pixel(const Reader *reader, int luma, int line, int x) {
    int rgb[3];
    yuv_to_rgb(reader->matrix, luma, line_of(reader, 1, line)[(x >> 1) * reader->pixel[1]],
               line_of(reader, 2, line)[(x >> 1) * reader->pixel[2]], rgb);
    return (int4)(rgb[0], rgb[1], rgb[2], 0);
}

/* Reads a pixel a byte at a time, with any strides. */
INLINE int4 read_pixel(const Reader *reader, int line, int x) {
    global const uchar *at = line_of(reader, 0, line) + x * reader->pixel[0];
#if YUV
    return video_pixel(reader, *at, line, x);
#else
    int channels = reader->channels;
    long step = reader->channel;
    return (int4)(at[0], channels > 1 ? at[step] : 0, channels > 2 ? at[2 * step] : 0, channels > 3 ? at[3 * step] : 0);
#endif
}
