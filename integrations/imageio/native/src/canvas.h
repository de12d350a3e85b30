/* What both decoders do with a canvas. */
#ifndef GATUN_CANVAS_H
#define GATUN_CANVAS_H

#include "gatun_decoders.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

enum { RGB_BYTES = 3, STRIP_ROWS = 32 };

typedef struct rectangle {
    uint32_t left, top, right, bottom;
} rectangle;

static inline uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* The part of a stream to decode. Colour is interpolated otherwise at a part's edges, so it has a margin round the
 * wanted pixels. Both libraries start a part at even coordinates. */
static inline rectangle with_margin(const gatun_canvas *canvas, uint32_t width, uint32_t height) {
    const uint32_t margin = 8;
    return (rectangle){(larger(canvas->left, margin) - margin) & ~1U, (larger(canvas->top, margin) - margin) & ~1U,
                       smaller(canvas->right + margin, width), smaller(canvas->bottom + margin, height)};
}

static inline uint8_t *pixel_at(const gatun_canvas *canvas, uint32_t x, uint32_t y) {
    return canvas->corner + (((int64_t)x - canvas->left) * canvas->pixel_step + (y - canvas->top) * canvas->row_step);
}

/* Blends one channel's level over the background, as Pillow's alpha_composite does. */
static inline uint8_t over_background(const gatun_canvas *canvas, size_t channel, unsigned level, unsigned alpha) {
    const unsigned behind = (uint32_t)canvas->background >> (8 * (2 - channel)) & 255;
    return (uint8_t)((level * alpha + behind * (255 - alpha) + 127) / 255);
}

/* Whether a library can write a part's rows straight into the canvas. */
static inline bool takes_rows(const gatun_canvas *canvas, rectangle part) {
    return canvas->pixel_step == RGB_BYTES && canvas->row_step >= (int64_t)(part.right - part.left) * RGB_BYTES &&
           part.left + canvas->spare >= canvas->left && part.top >= canvas->top &&
           part.right <= canvas->right + canvas->spare && part.bottom <= canvas->bottom;
}

/* Copies the wanted pixels of a part, whose rows are `stride` bytes apart. A picture that lies on its side is written
 * along the canvas's own rows, a strip at a time, so that both sides stay in the cache. */
static inline void paint(const gatun_canvas *canvas, rectangle part, const uint8_t *rgb, size_t stride) {
    const uint32_t left = larger(part.left, canvas->left);
    const uint32_t right = smaller(part.right, canvas->right);
    const uint32_t bottom = smaller(part.bottom, canvas->bottom);
    const int64_t row_step = canvas->row_step;
    uint32_t top = larger(part.top, canvas->top);
    for (; canvas->pixel_step == RGB_BYTES && left < right && top < bottom; top++) {
        memcpy(pixel_at(canvas, left, top), rgb + (top - part.top) * stride + (size_t)(left - part.left) * RGB_BYTES,
               (size_t)(right - left) * RGB_BYTES);
    }
    for (; top < bottom; top += STRIP_ROWS) {
        const uint32_t rows = smaller(STRIP_ROWS, bottom - top);
        for (uint32_t x = left; x < right; x++) {
            const uint8_t *from = rgb + (top - part.top) * stride + (size_t)(x - part.left) * RGB_BYTES;
            uint8_t *to = pixel_at(canvas, x, top);
            for (uint32_t row = 0; row < rows; row++) {
                memcpy(to + row * row_step, from + row * stride, RGB_BYTES);
            }
        }
    }
}

#endif
