/* JPEG and WebP to 8-bit RGB, by libjpeg-turbo and libwebp. Nothing here prints or exits, and every call is safe from
 * any thread. A call returns 0, or 1 with the cause in `message`, which holds GATUN_DECODER_MESSAGE_BYTES. */
#ifndef GATUN_DECODERS_H
#define GATUN_DECODERS_H

#include <stdint.h>

#define GATUN_DECODER_MESSAGE_BYTES 256

/* Where pixels go. The stream must have at least `width` columns and `height` rows, and the data of them all is
 * checked. Those from `left` and `top` up to `right` and `bottom` are wanted, and the pixel (x, y) goes to the three
 * bytes at corner + (x - left) * pixel_step + (y - top) * row_step. No other is written, but for up to `spare` pixels
 * on each side of a row, whose contents do not matter. */
typedef struct gatun_canvas {
    uint8_t *corner;
    int64_t pixel_step;
    int64_t row_step;
    uint32_t width;
    uint32_t height;
    uint32_t left;
    uint32_t top;
    uint32_t right;
    uint32_t bottom;
    uint32_t spare;
} gatun_canvas;

/* What a JPEG stream's components are. A JPEG file's own markers say; in a TIFF file, the TIFF's tags do. */
#define GATUN_JPEG_AS_MARKED 0
#define GATUN_JPEG_GREY_OR_RGB 1
#define GATUN_JPEG_YCBCR 2
#define GATUN_JPEG_CMYK 3
/* YCbCr that goes to the canvas as it is, with subsampled colour repeated and not interpolated. */
#define GATUN_JPEG_RAW_YCBCR 4

int32_t gatun_jpeg_decode(const uint8_t *stream, uint64_t bytes, int32_t colours, const gatun_canvas *canvas,
                          char *message);

/* Takes one VP8 or VP8L chunk, with its name and length. */
int32_t gatun_webp_decode(const uint8_t *stream, uint64_t bytes, const gatun_canvas *canvas, char *message);

/* Memory for a file. NULL for want of it. */
uint8_t *gatun_bytes_allocate(uint64_t bytes);
void gatun_bytes_free(uint8_t *memory);

#endif
