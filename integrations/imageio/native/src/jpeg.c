#include "canvas.h"
#include "gatun_decoders.h"
#include "huffman.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* After stdio.h, which it needs. */
#include <jpeglib.h>

#include <jerror.h>
#include <jpegint.h>

_Static_assert(JMSG_LENGTH_MAX <= GATUN_DECODER_MESSAGE_BYTES, "libjpeg's messages must fit");

/* Each scan is a pass over the whole picture, and may take only a few bytes. Encoders write about ten. */
enum { MAX_SCANS = 100 };

/* libjpeg hands its callbacks the address of the first member. */
typedef struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    char *message;
    unsigned scanned_components; /* a bit for each */
    bool lacks_end_marker;
    int32_t colours;
    uint64_t most_pixels;
    const gatun_canvas *canvas;
} decoder;

/* ---- Errors ---- */

static _Noreturn void refuse(decoder *self, const char *cause) {
    (void)snprintf(self->message, GATUN_DECODER_MESSAGE_BYTES, "%s", cause);
    longjmp(self->escape, 1);
}

static void on_error(j_common_ptr jpeg) {
    decoder *self = (decoder *)jpeg;
    if (jpeg->err->msg_code == JWRN_HIT_MARKER) {
        refuse(self, "the pixel data ends early");
    }
    jpeg->err->format_message(jpeg, self->message);
    longjmp(self->escape, 1);
}

/* libjpeg makes up the pixels that it lacks, and only warns. Its other warnings cost no pixels. */
static void on_warning(j_common_ptr jpeg, int level) {
    (void)level;
    decoder *self = (decoder *)jpeg;
    switch (self->canvas->forgiving ? JMSG_NOMESSAGE : jpeg->err->msg_code) {
    case JWRN_JPEG_EOF:
        /* Arithmetic coding may leave out its last zeros, so only the end marker shows that the data is whole. */
        if (self->jpeg.arith_code) {
            refuse(self, "the file ends early");
        }
        self->lacks_end_marker = true;
        break;
    case JWRN_ARITH_BAD_CODE:
    case JWRN_BOGUS_PROGRESSION:
    case JWRN_HIT_MARKER:
    case JWRN_HUFF_BAD_CODE:

        on_error(jpeg);
        break;
    default:
        break;
    }
}

/* A marker's number does not matter: if an interval is lost, the last one is missed. */
static boolean take_any_restart(j_decompress_ptr jpeg, int desired) {
    (void)desired;
    if ((jpeg->unread_marker & ~7) != JPEG_RST0) {
        ERREXIT(jpeg, JWRN_HIT_MARKER);
    }
    jpeg->unread_marker = 0;
    return TRUE;
}

/* Counts the scans from the data of the first on, so that too many are refused before any is decoded. */
static int count_scans(const uint8_t *data, size_t bytes) {
    int scans = 1;
    size_t at = 0;
    while (at + 4 <= bytes && scans <= MAX_SCANS) {
        const uint8_t *mark = memchr(data + at, 255, bytes - at - 3);
        if (mark == NULL || mark[1] == JPEG_EOI) {
            break;
        }
        const bool has_segment = mark[1] >= 0xc0 && mark[1] != 255 && (mark[1] & ~7) != JPEG_RST0;
        scans += mark[1] == 0xda;
        at = (size_t)(mark - data) + (has_segment ? 2 + ((size_t)mark[2] << 8 | mark[3]) : 1);
    }
    return scans;
}

static void require_few_scans(decoder *self, int scans) {
    if (scans > MAX_SCANS) {
        refuse(self, "the file has more than the limit of 100 scans");
    }
}

static void note_scan(j_common_ptr jpeg) {
    decoder *self = (decoder *)jpeg;
    require_few_scans(self, self->jpeg.input_scan_number);
    for (int i = 0; i < self->jpeg.comps_in_scan; i++) {
        self->scanned_components |= 1U << self->jpeg.cur_comp_info[i]->component_index;
    }
}

static bool has_every_bit(const struct jpeg_decompress_struct *jpeg) {
    for (int i = 0; jpeg->progressive_mode && i < jpeg->num_components * DCTSIZE2; i++) {
        if (jpeg->coef_bits[i / DCTSIZE2][i % DCTSIZE2] != 0) {
            return false;
        }
    }
    return true;
}

/* A file that ends between two scans draws no warning. An encoder may leave out fine detail, but then marks the end. */
static void require_every_scan(decoder *self) {
    if (self->scanned_components != (1U << self->jpeg.num_components) - 1 ||
        (self->lacks_end_marker && !has_every_bit(&self->jpeg))) {
        refuse(self, "the file lacks its last scans");
    }
}

/* ---- Colours ---- */

static void choose_colours(decoder *self, bool lossless) {
    struct jpeg_decompress_struct *jpeg = &self->jpeg;
    if (self->colours == GATUN_JPEG_RAW_YCBCR) {
        jpeg->jpeg_color_space = JCS_YCbCr;
        jpeg->out_color_space = JCS_YCbCr;
        jpeg->do_fancy_upsampling = FALSE;
    } else if (self->colours != GATUN_JPEG_AS_MARKED) {
        jpeg->jpeg_color_space = self->colours == GATUN_JPEG_YCBCR ? JCS_YCbCr : JCS_UNKNOWN;
        jpeg->out_color_space = self->colours == GATUN_JPEG_YCBCR ? JCS_RGB : JCS_UNKNOWN;
    } else if (jpeg->num_components == 1 && !lossless) {
        jpeg->out_color_space = JCS_RGB;
    }
    if (jpeg->num_components > 4 || (self->colours == GATUN_JPEG_CMYK && jpeg->num_components != 4)) {
        ERREXIT2(jpeg, JERR_COMPONENT_COUNT, jpeg->num_components, 4);
    }
}

/* Keeps the top byte of deeper samples, repeats grey, and mixes inks as Pillow does. */
static void convert_row(const decoder *self, const void *samples, uint8_t *rgb) {
    const int bits = self->jpeg.data_precision;
    const size_t count = (size_t)self->jpeg.output_components;
    const bool inks = count == 4 && self->colours != GATUN_JPEG_GREY_OR_RGB && self->colours != GATUN_JPEG_WITH_ALPHA;
    const bool blends = self->colours == GATUN_JPEG_WITH_ALPHA && count % 2 == 0 && self->canvas->background >= 0;
    /* In a JPEG file of its own, 255 is no ink. */
    const unsigned flip = self->colours == GATUN_JPEG_CMYK ? 0 : 255;
    for (size_t x = 0; x < self->jpeg.output_width; x++) {
        unsigned level[4] = {0};
        for (size_t i = 0; i < count; i++) {
            level[i] = bits > 8 ? (unsigned)((const uint16_t *)samples)[x * count + i] >> (bits - 8)
                                : ((const uint8_t *)samples)[x * count + i];
            level[i] = bits < 8 ? level[i] * 255 / ((1U << bits) - 1) : level[i];
        }
        const unsigned light = 255 - (level[3] ^ flip);
        for (size_t i = 0; i < RGB_BYTES; i++) {
            const unsigned value = level[count < RGB_BYTES ? 0 : i];
            const unsigned shown = inks ? light - ((value ^ flip) * light + 127) / 255 : value;
            rgb[x * RGB_BYTES + i] =
                blends ? over_background(self->canvas, i, shown, level[count - 1]) : (uint8_t)shown;
        }
    }
}

/* ---- Rows ---- */

static void *allocate(decoder *self, size_t bytes) {
    return self->jpeg.mem->alloc_large((j_common_ptr)&self->jpeg, JPOOL_IMAGE, bytes);
}

/* Reads rows that libjpeg gives as 8-bit RGB. */
static void read_rgb(decoder *self, uint8_t *rgb, size_t stride, uint32_t count) {
    JSAMPROW rows[STRIP_ROWS];
    for (uint32_t row = 0; row < count; row++) {
        rows[row] = rgb + row * stride;
    }
    for (uint32_t done = 0; done < count;) {
        done += jpeg_read_scanlines(&self->jpeg, rows + done, count - done);
    }
}

static void read_converted(decoder *self, void *samples, uint8_t *rgb) {
    if (self->jpeg.data_precision > 12) {
        jpeg16_read_scanlines(&self->jpeg, (J16SAMPROW[]){samples}, 1);
    } else if (self->jpeg.data_precision > 8) {
        jpeg12_read_scanlines(&self->jpeg, (J12SAMPROW[]){samples}, 1);
    } else {
        jpeg_read_scanlines(&self->jpeg, (JSAMPROW[]){samples}, 1);
    }
    convert_row(self, samples, rgb);
}

/* Reads on to the row `bottom`, in the columns from `left` that libjpeg has been set to give. */
static void read_rows(decoder *self, uint32_t left, uint32_t bottom) {
    const struct jpeg_decompress_struct *jpeg = &self->jpeg;
    const bool is_rgb = jpeg->data_precision == 8 && jpeg->output_components == RGB_BYTES;
    const size_t stride = (size_t)jpeg->output_width * RGB_BYTES;
    uint8_t *strip = allocate(self, STRIP_ROWS * stride);
    void *samples = allocate(self, sizeof(uint16_t[4]) * jpeg->output_width);
    while (jpeg->output_scanline < bottom) {
        const uint32_t top = jpeg->output_scanline;
        const uint32_t count = is_rgb ? smaller(STRIP_ROWS, bottom - top) : 1;
        const rectangle part = {left, top, left + jpeg->output_width, top + count};
        const bool direct = takes_rows(self->canvas, part);
        uint8_t *rgb = direct ? pixel_at(self->canvas, left, top) : strip;
        if (is_rgb) {
            read_rgb(self, rgb, direct ? (size_t)self->canvas->row_step : stride, count);
        } else {
            read_converted(self, samples, rgb);
        }
        if (!direct) {
            paint(self->canvas, part, strip, stride);
        }
    }
}

/* Decodes the wanted part, and only the codes of the rest. Skips start and end between two rows of blocks. */
static void read_part(decoder *self) {
    struct jpeg_decompress_struct *jpeg = &self->jpeg;
    const uint32_t height = jpeg->output_height;
    const uint32_t block = (uint32_t)jpeg->max_v_samp_factor * DCTSIZE;
    const rectangle part = with_margin(self->canvas, jpeg->output_width, height);
    JDIMENSION left = part.left;
    JDIMENSION width = part.right - part.left;
    jpeg_crop_scanline(jpeg, &left, &width);
    jpeg_skip_scanlines(jpeg, part.top / block * block);
    read_rows(self, left, smaller((part.bottom + block - 1) / block * block, height));
    /* A skip to the very end would read nothing, and so miss nothing. */
    const uint32_t last = (height - 1) / block * block;
    jpeg_skip_scanlines(jpeg, last - smaller(jpeg->output_scanline, last));
    read_rows(self, left, height);
}

static void decode(decoder *self, const uint8_t *stream, uint64_t bytes) {
    struct jpeg_decompress_struct *jpeg = &self->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &self->progress;
    jpeg_mem_src(jpeg, stream, (unsigned long)bytes);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->image_width < self->canvas->width || jpeg->image_height < self->canvas->height) {
        refuse(self, "the JPEG data has fewer rows or columns than the file declares");
    }
    /* A tile of a TIFF file may be padded, but its stream must not get round the limit on the picture's size. */
    if ((uint64_t)jpeg->image_width * jpeg->image_height > self->most_pixels) {
        refuse(self, "the JPEG data has far more pixels than the file declares");
    }
    const bool lossless = jpeg->master->lossless;
    choose_colours(self, lossless);
    note_scan((j_common_ptr)jpeg);
    if (jpeg_has_multiple_scans(jpeg)) {
        require_few_scans(self, count_scans(jpeg->src->next_input_byte, jpeg->src->bytes_in_buffer));
    }
    if (self->canvas->forgiving) {
        jpeg_start_decompress(jpeg);
        read_rows(self, 0, jpeg->output_height);
        return;
    }
    jpeg->src->resync_to_restart = take_any_restart;
    jpeg_start_decompress(jpeg);
    require_every_scan(self);
    take_over_huffman(jpeg);
    /* Where detail is left out, libjpeg smooths the blocks, and would do so otherwise at a part's edges. */
    if (lossless || jpeg->data_precision != 8 || !has_every_bit(jpeg)) {
        read_rows(self, 0, jpeg->output_height);
    } else {
        read_part(self);
    }
}

/* Apart from its caller, whose variables a jump must leave as they are. */
static __attribute__((noinline)) int32_t try_decode(decoder *self, const uint8_t *stream, uint64_t bytes) {
    if (setjmp(self->escape)) {
        return 1;
    }
    decode(self, stream, bytes);
    return 0;
}

EXPORTED int32_t gatun_jpeg_decode(const uint8_t *stream, uint64_t bytes, int32_t colours, uint64_t most_pixels,
                                   const gatun_canvas *canvas, char *message) {
    decoder self = {
        .progress.progress_monitor = note_scan, .colours = colours, .most_pixels = most_pixels, .canvas = canvas};
    self.message = message;
    self.jpeg.err = jpeg_std_error(&self.errors);
    self.errors.error_exit = on_error;
    self.errors.emit_message = on_warning;
    const int32_t status = try_decode(&self, stream, bytes);
    jpeg_destroy_decompress(&self.jpeg);
    return status;
}
