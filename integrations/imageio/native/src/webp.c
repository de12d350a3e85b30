#include "canvas.h"
#include "gatun_decoders.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <webp/decode.h>

/* Makes RGB of each row's RGBA, in place. */
static void blend(const gatun_canvas *canvas, rectangle part, const WebPRGBABuffer *rows) {
    for (size_t y = 0; y < part.bottom - part.top; y++) {
        uint8_t *row = rows->rgba + y * (size_t)rows->stride;
        for (size_t x = 0; x < part.right - part.left; x++) {
            const unsigned alpha = row[4 * x + 3];
            for (size_t i = 0; i < RGB_BYTES; i++) {
                row[RGB_BYTES * x + i] = over_background(canvas, i, row[4 * x + i], alpha);
            }
        }
    }
}

static VP8StatusCode decode(const uint8_t *stream, uint64_t bytes, const gatun_canvas *canvas,
                            WebPDecoderConfig *config) {
    VP8StatusCode status = WebPGetFeatures(stream, bytes, &config->input);
    if (status != VP8_STATUS_OK) {
        return status;
    }
    if ((uint32_t)config->input.width != canvas->width || (uint32_t)config->input.height != canvas->height) {
        return VP8_STATUS_BITSTREAM_ERROR;
    }
    rectangle part = with_margin(canvas, canvas->width, canvas->height);
    /* libwebp reads no further than the part's last row, and so would not miss the data of those below. */
    part.bottom = canvas->height;
    config->options.use_cropping = 1;
    config->options.crop_left = (int)part.left;
    config->options.crop_top = (int)part.top;
    config->options.crop_width = (int)(part.right - part.left);
    config->options.crop_height = (int)(part.bottom - part.top);

    const bool blends = canvas->background >= 0;
    const bool direct = !blends && takes_rows(canvas, part) && canvas->row_step <= INT32_MAX;
    WebPRGBABuffer *rows = &config->output.u.RGBA;
    config->output.colorspace = blends ? MODE_RGBA : MODE_RGB;
    if (direct) {
        config->output.is_external_memory = 1;
        rows->rgba = pixel_at(canvas, part.left, part.top);
        rows->stride = (int)canvas->row_step;
        rows->size = (size_t)(pixel_at(canvas, part.right, part.bottom - 1) - rows->rgba);
    }
    status = WebPDecode(stream, bytes, config);
    if (status == VP8_STATUS_OK && blends) {
        blend(canvas, part, rows);
    }
    if (status == VP8_STATUS_OK && !direct) {
        paint(canvas, part, rows->rgba, (size_t)rows->stride);
    }
    return status;
}

static const char *cause(VP8StatusCode status) {
    switch (status) {
    case VP8_STATUS_OUT_OF_MEMORY:
        return "there is not enough memory";
    case VP8_STATUS_UNSUPPORTED_FEATURE:
        return "the frame is not a key frame that can be shown";
    case VP8_STATUS_SUSPENDED:
    case VP8_STATUS_NOT_ENOUGH_DATA:
        return "the pixel data ends early";
    default:
        return "the pixel data is invalid, or does not fit the declared size";
    }
}

EXPORTED int32_t gatun_webp_decode(const uint8_t *stream, uint64_t bytes, const gatun_canvas *canvas, char *message) {
    WebPDecoderConfig config = {0};
    const VP8StatusCode status =
        WebPInitDecoderConfig(&config) ? decode(stream, bytes, canvas, &config) : VP8_STATUS_INVALID_PARAM;
    WebPFreeDecBuffer(&config.output);
    if (status == VP8_STATUS_OK) {
        return 0;
    }
    (void)snprintf(message, GATUN_DECODER_MESSAGE_BYTES, "%s", cause(status));
    return 1;
}
