/* The time is saved by having no branch that depends on the data, but for a block's end: the stuffed bytes are removed
 * beforehand, and one look-up gives the next two coefficients. Blocks outside the crop are only measured. */
#include "huffman.h"

#include <jerror.h>
#include <jpegint.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum {
    LOOKUP_BITS = 11,
    PAIR_BITS = 11,
    LONGEST_CODE = 16,
    LAST = DCTSIZE2 - 1,
    /* More than one unit of blocks can read, at 4 bytes for each coefficient. */
    OVERRUN_BYTES = (D_MAX_BLOCKS_IN_MCU + 1) * DCTSIZE2 * 4,
    /* libjpeg allocates no more than this at once. */
    MAX_SCAN_BYTES = 900000000
};

typedef struct symbol {
    uint8_t bits; /* of the code and the value after it; 0 if the code is longer than a look-up */
    uint8_t step; /* to the coefficient that the value is for; past the last, at a block's end */
    uint8_t code_bits;
    uint8_t value_bits;
} symbol;

typedef struct table {
    symbol short_codes[1 << LOOKUP_BITS];
    const JHUFF_TBL *source;
} table;

/* The coefficients that lie whole in the next PAIR_BITS. A lone one is given twice, with no step between. */
typedef struct pair {
    uint8_t bits; /* 0 if not even one does */
    uint8_t step;
    uint8_t first_bits;
    uint8_t first_step;
    JCOEF first;
    JCOEF second;
} pair;

typedef struct ac_table {
    pair pairs[1 << PAIR_BITS];
    table codes;
} ac_table;

/* The next bits, from the top of `held` down. At least 25 are there between two symbols. */
typedef struct bit_reader {
    uint64_t held;
    uint64_t count;
    const uint8_t *next;
} bit_reader;

typedef struct scan {
    const table *dc[MAX_COMPS_IN_SCAN];
    const ac_table *ac[MAX_COMPS_IN_SCAN];
    unsigned last_dc[MAX_COMPS_IN_SCAN];
    bit_reader input;
    uint8_t *interval; /* the data up to the next marker, unstuffed */
    size_t interval_bytes;
    unsigned units_to_restart;

    JDIMENSION column;
} scan;

/* ---- Tables, which libjpeg has checked ---- */

static symbol symbol_of(unsigned code_bits, unsigned meaning) {
    const unsigned zeros = meaning >> 4;
    const unsigned value_bits = meaning & 15;
    const unsigned step = value_bits == 0 && zeros != 15 ? DCTSIZE2 : zeros + 1;
    return (symbol){(uint8_t)(code_bits + value_bits), (uint8_t)step, (uint8_t)code_bits, (uint8_t)value_bits};
}

static void fill_table(table *codes, const JHUFF_TBL *source) {
    codes->source = source;
    const uint8_t *meaning = source->huffval;
    symbol *entry = codes->short_codes;
    for (unsigned bits = 1; bits <= LOOKUP_BITS; bits++) {
        for (unsigned i = 0; i < source->bits[bits]; i++) {
            const symbol found = symbol_of(bits, *meaning++);
            for (unsigned copy = 0; copy < 1U << (LOOKUP_BITS - bits); copy++) {
                *entry++ = found;
            }
        }
    }
    memset(entry, 0, (size_t)(codes->short_codes + (1 << LOOKUP_BITS) - entry) * sizeof *entry);
}

/* Takes the bits from the symbol's code on. A value whose first bit is 0 is negative. */
INLINE int value_of(symbol found, uint64_t held) {
    const uint64_t rest = held << found.code_bits;
    const int range = (1 << found.value_bits) - 1;
    return (int)(rest >> 1 >> (63 - found.value_bits)) - (range & ((int)(rest >> 63) - 1));
}

static void fill_pairs(ac_table *ac, const JHUFF_TBL *source) {
    fill_table(&ac->codes, source);
    for (uint64_t start = 0; start < 1U << PAIR_BITS;) {
        const uint64_t held = start << (64 - PAIR_BITS);
        const symbol first = ac->codes.short_codes[held >> (64 - LOOKUP_BITS)];
        if (first.bits == 0 || first.bits > PAIR_BITS) {
            ac->pairs[start++] = (pair){0};
            continue;
        }
        const JCOEF value = (JCOEF)value_of(first, held);
        pair both = {first.bits, first.step, first.bits, first.step, value, value};
        const symbol second = ac->codes.short_codes[held << first.bits >> (64 - LOOKUP_BITS)];
        uint64_t copies = 1;
        if (second.bits != 0 && first.bits + second.bits <= PAIR_BITS) {
            both.bits += second.bits;
            both.step += second.step;
            both.second = (JCOEF)value_of(second, held << first.bits);
            copies <<= PAIR_BITS - both.bits;
        }
        while (copies-- > 0) {
            ac->pairs[start++] = both;
        }
    }
}

static __attribute__((noinline)) symbol long_code(j_decompress_ptr jpeg, const table *codes, uint64_t held) {
    unsigned first_code = 0;
    unsigned first_meaning = 0;
    for (unsigned bits = 1; bits <= LONGEST_CODE; bits++) {
        const unsigned count = codes->source->bits[bits];
        const unsigned index = (unsigned)(held >> (64 - bits)) - first_code;
        if (index < count) {
            return symbol_of(bits, codes->source->huffval[first_meaning + index]);
        }
        first_code = (first_code + count) << 1;
        first_meaning += count;
    }
    ERREXIT(jpeg, JWRN_HUFF_BAD_CODE);
    return (symbol){0};
}

/* ---- Bits ---- */

/* Every platform of Gatun's is little-endian. */
INLINE void refill(bit_reader *input) {
    uint64_t bytes = 0;
    memcpy(&bytes, input->next, sizeof bytes);
    input->held |= __builtin_bswap64(bytes) >> input->count;
    input->next += (63 - input->count) >> 3;
    input->count |= 56;
}

/* The look-up comes before the refill, so that it need not wait for it. */
INLINE symbol read_symbol(j_decompress_ptr jpeg, bit_reader *input, const table *codes, int *value) {
    symbol found = codes->short_codes[input->held >> (64 - LOOKUP_BITS)];
    refill(input);
    if (__builtin_expect(found.bits == 0, 0)) {
        found = long_code(jpeg, codes, input->held);
    }
    *value = value_of(found, input->held);
    input->held <<= found.bits;
    input->count -= found.bits;
    return found;
}

/* Takes the source's bytes up to its next marker. In the data, a byte of 255 has a zero after it. */
static void start_interval(j_decompress_ptr jpeg, scan *self) {
    const uint8_t *from = jpeg->src->next_input_byte;
    const uint8_t *end = from + jpeg->src->bytes_in_buffer;
    uint8_t *to = self->interval;
    for (bool stuffed = true; stuffed;) {
        const uint8_t *mark = memchr(from, 255, (size_t)(end - from));
        const size_t plain = (size_t)((mark == NULL ? end : mark) - from);
        memcpy(to, from, plain);
        to += plain;
        for (from += plain; from < end && *from == 255;) {
            from++;
        }
        stuffed = from < end && *from == 0;
        if (stuffed) {
            *to++ = 255;
            from++;
        }
    }
    jpeg->src->next_input_byte = from;
    jpeg->src->bytes_in_buffer = (size_t)(end - from);
    memset(to, 0, OVERRUN_BYTES);
    memset(self->last_dc, 0, sizeof self->last_dc);
    self->interval_bytes = (size_t)(to - self->interval);
    self->units_to_restart = jpeg->restart_interval;
    self->input = (bit_reader){.next = self->interval};
    refill(&self->input);
}

/* A marker's number does not matter: if an interval is lost, the last one is missed. */
static void restart(j_decompress_ptr jpeg, scan *self) {
    struct jpeg_source_mgr *source = jpeg->src;
    if (source->bytes_in_buffer == 0 || (*source->next_input_byte & ~7) != JPEG_RST0) {
        ERREXIT(jpeg, JWRN_HIT_MARKER);
    }
    source->next_input_byte++;
    source->bytes_in_buffer--;
    start_interval(jpeg, self);
}

/* ---- Blocks ---- */

INLINE void put(JCOEF *block, size_t at, int value) {
    if (block != NULL) {
        block[jpeg_natural_order[at]] = (JCOEF)value;
    }
}

/* Takes a block of zeros, or NULL. As in libjpeg, a run that passes the block's end puts its value last. */
INLINE void read_ac(j_decompress_ptr jpeg, bit_reader *input, const ac_table *ac, JCOEF *block) {
    for (size_t at = 0;;) {
        const pair *next = &ac->pairs[input->held >> (64 - PAIR_BITS)];
        if (__builtin_expect(next->bits == 0, 0)) {
            int value = 0;
            at += read_symbol(jpeg, input, &ac->codes, &value).step;
            put(block, at < LAST ? at : LAST, value);
            if (at >= LAST) {
                return;
            }
            continue;
        }
        refill(input);
        const size_t first_at = at + next->first_step;
        at += next->step;
        if (at >= LAST) {
            /* If the first ends the block, the second is not a coefficient at all. */
            const bool alone = first_at >= LAST;
            const unsigned bits = alone ? next->first_bits : next->bits;
            input->held <<= bits;
            input->count -= bits;
            put(block, LAST, next->second);
            put(block, alone ? LAST : first_at, next->first);
            return;
        }
        input->held <<= next->bits;
        input->count -= next->bits;
        put(block, first_at, next->first);
        put(block, at, next->second);
    }
}

static boolean read_unit(j_decompress_ptr jpeg, JBLOCKROW *blocks) {
    scan *self = jpeg->client_data;
    if (jpeg->restart_interval != 0 && self->units_to_restart == 0) {
        restart(jpeg, self);
    }
    self->units_to_restart--;
    const bool wanted =
        blocks != NULL && self->column >= jpeg->master->first_iMCU_col && self->column <= jpeg->master->last_iMCU_col;
    self->column = self->column + 1 == jpeg->MCUs_per_row ? 0 : self->column + 1;
    bit_reader input = self->input;
    for (int i = 0; i < jpeg->blocks_in_MCU; i++) {
        const int component = jpeg->MCU_membership[i];
        int difference = 0;
        read_symbol(jpeg, &input, self->dc[component], &difference);
        self->last_dc[component] += (unsigned)difference;
        if (wanted) {
            JCOEF *block = *blocks[i];
            block[0] = (JCOEF)self->last_dc[component];
            read_ac(jpeg, &input, self->ac[component], block);
        } else {
            read_ac(jpeg, &input, self->ac[component], NULL);
        }
    }
    if (8 * (size_t)(input.next - self->interval) - input.count > 8 * self->interval_bytes) {
        ERREXIT(jpeg, JWRN_HIT_MARKER);
    }
    self->input = input;
    return TRUE;
}

void take_over_huffman(j_decompress_ptr jpeg) {
    if (jpeg->arith_code || jpeg->master->lossless || jpeg_has_multiple_scans(jpeg) ||
        jpeg->src->bytes_in_buffer > MAX_SCAN_BYTES) {
        return;
    }
    scan *self = jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_IMAGE, sizeof(scan));
    memset(self, 0, sizeof(scan));
    self->interval =
        jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_IMAGE, jpeg->src->bytes_in_buffer + OVERRUN_BYTES);
    table *dc[NUM_HUFF_TBLS] = {NULL};
    ac_table *ac[NUM_HUFF_TBLS] = {NULL};
    for (int i = 0; i < jpeg->comps_in_scan; i++) {
        const int dc_number = jpeg->cur_comp_info[i]->dc_tbl_no;
        const int ac_number = jpeg->cur_comp_info[i]->ac_tbl_no;
        if (dc[dc_number] == NULL) {
            dc[dc_number] = jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_IMAGE, sizeof(table));
            fill_table(dc[dc_number], jpeg->dc_huff_tbl_ptrs[dc_number]);
        }
        if (ac[ac_number] == NULL) {
            ac[ac_number] = jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_IMAGE, sizeof(ac_table));
            fill_pairs(ac[ac_number], jpeg->ac_huff_tbl_ptrs[ac_number]);
        }
        self->dc[i] = dc[dc_number];
        self->ac[i] = ac[ac_number];
    }
    start_interval(jpeg, self);
    jpeg->client_data = self;
    jpeg->entropy->decode_mcu = read_unit;
}
