/* libFuzzer's entry to all of the decoders' C. An input is a file, and then CHOICES bytes that choose the canvas. Each
 * buffer has exactly the size that its caller promises, so that AddressSanitizer sees any byte beyond. */
#include "canvas.h"
#include "gatun_decoders.h"
#include "huffman.h"

#include <stdlib.h>
#include <webp/decode.h>

enum { LEFT, TOP, COLUMNS, ROWS, FLAGS, COLOURS, CHOICES };
enum { TRANSPOSED = 1, MIRRORED = 2, BLENDED = 4, FORGIVING = 8, SPARED = 16 };
enum { MOST_PIXELS = 1 << 16, SPARE = 40 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
void leave_huffman(j_decompress_ptr jpeg);
int32_t plain_jpeg_decode(const uint8_t *stream, uint64_t bytes, int32_t colours, uint64_t most_pixels,
                          const gatun_canvas *canvas, char *message);

static struct jpeg_source_mgr held_back;

static boolean give_one_byte(j_decompress_ptr jpeg) {
    if (held_back.bytes_in_buffer == 0) {
        return held_back.fill_input_buffer(jpeg);
    }
    held_back.bytes_in_buffer--;
    jpeg->src->next_input_byte = held_back.next_input_byte++;
    jpeg->src->bytes_in_buffer = 1;
    return TRUE;
}

/* With few bytes at hand, libjpeg keeps off its fast path. That path takes a stuffed byte after padding (FF FF 00) for
 * a marker, and the coefficients that it then makes up stay in the block when the careful path reads it again. */
void leave_huffman(j_decompress_ptr jpeg) {
    held_back = *jpeg->src;
    jpeg->src->bytes_in_buffer = 0;
    jpeg->src->fill_input_buffer = give_one_byte;
}

static void require(bool holds, const char *what) {
    if (!holds) {
        (void)fprintf(stderr, "%s\n", what);
        abort();
    }
}

/* Lays out some part of a picture as Canvas.upright does. The caller frees *memory. */
static gatun_canvas canvas_for(uint32_t width, uint32_t height, const uint8_t *choices, uint8_t **memory) {
    const uint8_t flags = choices[FLAGS];
    gatun_canvas canvas = {
        .width = width, .height = height, .left = choices[LEFT] % width, .top = choices[TOP] % height};
    canvas.right = width - choices[COLUMNS] % (width - canvas.left);
    canvas.bottom = height - choices[ROWS] % (height - canvas.top);
    canvas.background = flags & BLENDED ? 0x10f080 : -1;
    canvas.forgiving = (flags & FORGIVING) != 0;
    canvas.spare = (flags & (SPARED | TRANSPOSED)) == SPARED ? SPARE : 0;
    const int64_t columns = canvas.right - canvas.left;
    const int64_t rows = canvas.bottom - canvas.top;
    const int64_t across = RGB_BYTES * (flags & TRANSPOSED ? rows : 1);
    canvas.pixel_step = flags & MIRRORED ? -across : across;
    canvas.row_step = RGB_BYTES * (flags & TRANSPOSED ? 1 : columns + canvas.spare);
    *memory = calloc((size_t)((columns + canvas.spare) * rows + canvas.spare), RGB_BYTES);
    canvas.corner = *memory + (int64_t)RGB_BYTES * canvas.spare + (flags & MIRRORED ? (columns - 1) * across : 0);
    return canvas;
}

static void decode_jpeg(const uint8_t *file, size_t bytes, const uint8_t *choices) {
    size_t frame = 0;
    while (frame + 9 < bytes && !(file[frame] == 255 && (file[frame + 1] & 0xf4) == 0xc0)) {
        frame++;
    }
    if (frame + 9 >= bytes) {
        return;
    }
    const uint32_t height = (uint32_t)file[frame + 5] << 8 | file[frame + 6];
    const uint32_t width = (uint32_t)file[frame + 7] << 8 | file[frame + 8];
    if (width * height == 0 || width * height > MOST_PIXELS) {
        return;
    }
    uint8_t *memory[2];
    const gatun_canvas own = canvas_for(width, height, choices, &memory[0]);
    const gatun_canvas plain = canvas_for(width, height, choices, &memory[1]);
    const int32_t colours = choices[COLOURS] % (GATUN_JPEG_WITH_ALPHA + 1);
    char message[GATUN_DECODER_MESSAGE_BYTES];
    if (gatun_jpeg_decode(file, bytes, colours, MOST_PIXELS, &own, message) == 0) {
        require(plain_jpeg_decode(file, bytes, colours, MOST_PIXELS, &plain, message) == 0, message);
        for (uint32_t y = own.top; y < own.bottom; y++) {
            for (uint32_t x = own.left; x < own.right; x++) {
                require(memcmp(pixel_at(&own, x, y), pixel_at(&plain, x, y), RGB_BYTES) == 0,
                        "huffman.c gives other pixels than libjpeg");
            }
        }
    }
    free(memory[0]);
    free(memory[1]);
}

static void decode_webp(const uint8_t *file, size_t bytes, const uint8_t *choices) {
    int width = 0;
    int height = 0;
    if (WebPGetInfo(file, bytes, &width, &height) && (int64_t)width * height <= MOST_PIXELS) {
        uint8_t *memory = NULL;
        const gatun_canvas canvas = canvas_for((uint32_t)width, (uint32_t)height, choices, &memory);
        char message[GATUN_DECODER_MESSAGE_BYTES];
        (void)gatun_webp_decode(file, bytes, &canvas, message);
        free(memory);
    }
}

static void inflate(const uint8_t *file, size_t bytes, const uint8_t *choices) {
    const size_t length = (size_t)choices[ROWS] << 8 | choices[COLUMNS];
    uint8_t *out = gatun_bytes_allocate(length);
    (void)gatun_inflate(file, bytes, out, length);
    gatun_bytes_free(out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size <= CHOICES) {
        return 0;
    }
    const size_t bytes = size - CHOICES;
    uint8_t *file = gatun_bytes_allocate(bytes);
    memcpy(file, data, bytes);
    (file[0] == 255 ? decode_jpeg : file[0] == 'x' ? inflate : decode_webp)(file, bytes, data + bytes);
    gatun_bytes_free(file);
    return 0;
}
