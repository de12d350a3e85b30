/* packs: V elements in one vector, of which the first `count` are real and lie `gap` elements apart.
 *
 * On a CPU a pack is V neighbours along its axis. On a GPU it is either ALIGNED, with V neighbours in one load, or
 * spread: pack p of n holds elements p, p + n, p + 2n and so on, which keeps each load of a group contiguous whatever
 * the size and alignment. Elements move as bits, and are converted a whole pack at a time. */
#pragma once

#include "lib/types.cl"
#include "lib/walk.cl"

#define PACK REAL(V)
#define BITS(T) GLUE(bits_, T)
#define PACK_BITS(T) GLUE(BITS(T), V)
#define bits_f16 ushort
#define bits_f32 float
#define bits_f64 double
#define bits_u8 uchar
#define bits_raw RAW

#define WIDEN(T, bits) GLUE(widen_, T)(bits)
#define widen_f32(bits) TO_REAL(V, bits)
#define widen_f64(bits) (bits)
#define widen_u8(bits) TO_REAL(V, bits)
#define widen_raw(bits) (bits)

#define NARROW(T, pack) GLUE(narrow_, T)(pack)
#define narrow_f32(pack) GLUE(convert_float, V)(pack)
#define narrow_f64(pack) (pack)
/* NVIDIA turns a double NaN into 128. */
#define narrow_u8(pack) TO_BYTES(V, fmax(pack, (PACK)0))
#define narrow_raw(pack) (pack)

/* The type in which an aligned pack travels. NVIDIA would move a vector of halves one at a time. */
#define WORDS(T) WORDS_OF(T)
#define WORDS_OF(T) words_##T
#define words_f16 GLUE(half_words_, V)
#define half_words_2 uint
#define half_words_4 uint2
#define half_words_8 uint4
#define words_f32 PACK_BITS(f32)
#define words_f64 PACK_BITS(f64)
#define words_u8 PACK_BITS(u8)
#define words_raw PACK
#define WIDEN_WORDS(T, words) WIDEN(T, GLUE(as_, PACK_BITS(T))(words))

#ifndef RAW
INLINE PACK widen_f16(PACK_BITS(f16) bits) {
    return TO_REAL(V, GLUE(vload_half, V)(0, (private const half *)&bits));
}

INLINE PACK_BITS(f16) narrow_f16(PACK pack) {
    PACK_BITS(f16) bits;
    TO_HALVES(V, pack, (private half *)&bits);
    return bits;
}
#endif

/* A pack at any alignment. PoCL's vload and vstore come apart into single elements. */
#define LOOSE(T) GLUE(Loose_, T)
#define DEFINE_LOOSE(T)                                                                                                \
    typedef struct __attribute__((packed)) {                                                                           \
        PACK_BITS(T) bits;                                                                                             \
    } LOOSE(T);
#ifdef RAW
DEFINE_LOOSE(raw)
#else
DEFINE_LOOSE(f16)
DEFINE_LOOSE(f32)
DEFINE_LOOSE(u8)
#endif
#ifdef DOUBLE
DEFINE_LOOSE(f64)
#endif

#define EACH_LANE_2(DO) DO(0) DO(1)
#define EACH_LANE_4(DO) EACH_LANE_2(DO) DO(2) DO(3)
#define EACH_LANE_8(DO) EACH_LANE_4(DO) DO(4) DO(5) DO(6) DO(7)
#define EACH_LANE(DO) GLUE(EACH_LANE_, V)(DO)

#define GATHER_LANE(lane)                                                                                              \
    if (lane < count) {                                                                                                \
        bits.s##lane = from[lane * gap];                                                                               \
    }
#define SCATTER_LANE(lane)                                                                                             \
    if (lane < count) {                                                                                                \
        to[lane * gap] = bits.s##lane;                                                                                 \
    }

/* Defines gather_NAME, which gives zeros past `count`, and read_NAME, for elements of type T. */
#define DEFINE_READ(NAME, T)                                                                                           \
    INLINE PACK_BITS(T) gather_##NAME(global const T *p, Index gap, int count) {                                       \
        global const BITS(T) *from = (global const BITS(T) *)p;                                                        \
        if (!COOPERATIVE && gap == 1 && count >= V) {                                                                  \
            return ((global const LOOSE(T) *)from)->bits;                                                              \
        }                                                                                                              \
        PACK_BITS(T) bits = 0;                                                                                         \
        EACH_LANE(GATHER_LANE)                                                                                         \
        return bits;                                                                                                   \
    }                                                                                                                  \
    INLINE PACK read_##NAME(global const T *p, Index gap, int count) {                                                 \
        return WIDEN(T, gap == 0 ? (PACK_BITS(T))(*(global const BITS(T) *)p) : gather_##NAME(p, gap, count));         \
    }

INLINE void write_pack(PACK pack, global OUT *p, Index gap, int count) {
    global BITS(OUT) *to = (global BITS(OUT) *)p;
    PACK_BITS(OUT) bits = NARROW(OUT, pack);
#if ALIGNED
    *(global WORDS(OUT) *)to = GLUE(as_, WORDS(OUT))(bits);
#else
    if (!COOPERATIVE && gap == 1 && count >= V) {
        ((global LOOSE(OUT) *)to)->bits = bits;
    } else {
        EACH_LANE(SCATTER_LANE)
    }
#endif
}

/* An axis cut into packs. The first `long_packs` of them hold `long_count` elements, and the rest `short_count`. */
typedef struct {
    Index packs, long_packs, long_count, short_count;
    Streams step; /* from one pack to the next */
    Streams gap;  /* from one element of a pack to the next */
} PackedAxis;

INLINE int count_of(const PackedAxis *axis, Index pack) {
    return ALIGNED ? V : (int)(pack < axis->long_packs ? axis->long_count : axis->short_count);
}
