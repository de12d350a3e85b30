/* JPEG and WebP to 8-bit RGB, by libjpeg-turbo and libwebp, and inflating by libdeflate. Nothing here prints or exits,
 * and every call is safe from any thread. A decoder returns 0, or 1 with the cause in `message`, which holds
 * GATUN_DECODER_MESSAGE_BYTES. */
#ifndef GATUN_DECODERS_H
#define GATUN_DECODERS_H

#include <stdint.h>

#define GATUN_DECODER_MESSAGE_BYTES 256

/* Where pixels go. The stream must have at least `width` columns and `height` rows, and the data of them all is
 * checked. Those from `left` and `top` up to `right` and `bottom` are wanted, and the pixel (x, y) goes to the three
 * bytes at corner + (x - left) * pixel_step + (y - top) * row_step. No other is written, but for up to `spare` pixels
 * on each side of a row, whose contents do not matter. Unless `background` is negative, transparent pixels are blended
 * over that colour, which is 0xRRGGBB. A canvas that is `forgiving` takes what libjpeg makes up for missing pixels. */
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
    int32_t background;
    uint32_t forgiving;
} gatun_canvas;

/* What a JPEG stream's components are. A JPEG file's own markers say; in a TIFF file, the TIFF's tags do. */
#define GATUN_JPEG_AS_MARKED 0
#define GATUN_JPEG_GREY_OR_RGB 1
#define GATUN_JPEG_YCBCR 2
#define GATUN_JPEG_CMYK 3
/* YCbCr that goes to the canvas as it is, with subsampled colour repeated and not interpolated. */
#define GATUN_JPEG_RAW_YCBCR 4
#define GATUN_JPEG_WITH_ALPHA 5

/* Refuses a stream of more than `most_pixels`, which may be more than the canvas has. */
int32_t gatun_jpeg_decode(const uint8_t *stream, uint64_t bytes, int32_t colours, uint64_t most_pixels,
                          const gatun_canvas *canvas, char *message);

/* Takes one VP8 or VP8L chunk, with its name and length, from the ALPH chunk before it on if that is wanted. */
int32_t gatun_webp_decode(const uint8_t *stream, uint64_t bytes, const gatun_canvas *canvas, char *message);

/* Returns 0 if a zlib stream is sound and holds exactly `out_bytes`. It does not say what else is wrong. */
int32_t gatun_inflate(const uint8_t *stream, uint64_t bytes, uint8_t *out, uint64_t out_bytes);

/* Memory for a file. NULL for want of it. */
uint8_t *gatun_bytes_allocate(uint64_t bytes);
void gatun_bytes_free(uint8_t *memory);

#endif
