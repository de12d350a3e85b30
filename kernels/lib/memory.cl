/* How every kernel reads and writes elements. T is a stored type, and p a global pointer to it. A store rounds to
 * nearest even, and saturates for u8.
 *
 *   LOAD(T, p)                STORE(T, value, p)                one element
 *   LOAD_PACK(T, p)           STORE_PACK(T, pack, p)            V neighbours at any alignment, for a CPU
 *   LOAD_ALIGNED(T, p)        STORE_ALIGNED(T, pack, p)         V neighbours, where p is aligned to all of them
 *   read_in(p, gap, count)    write_out(pack, p, gap, count)    the first `count` lanes, `gap` elements apart
 *
 * A pack moves as bits, and is converted by WIDEN and NARROW. ALIGNED says that every pack is full and aligned. */
#pragma once

#include "lib/types.cl"

#define LOAD(T, p) GLUE(load_, T)(p)
#define load_f16(p) ((real)vload_half(0, p))
#define load_f32(p) ((real)(p)[0])
#define load_f64(p) ((p)[0])

#define STORE(T, value, p) GLUE(store_, T)(value, p)
#define store_f16(value, p) vstore_half_rte(value, 0, p)
#define store_f32(value, p) ((p)[0] = (float)(value))
#define store_f64(value, p) ((p)[0] = (value))

/* A GPU kernel whose results are all between its inputs defines WITHIN_RANGE. */
#if WITHIN_RANGE
#define SATURATE(x) (x)
#else
#define SATURATE(x) fmin(fmax(x, 0.0f), 255.0f)
#endif

#if COOPERATIVE && !DOUBLE
/* A GPU converts between integers and floats at a fraction of its speed. From 2^23 on, a float's low bits are one. */
#define load_u8(p) (as_float(as_uint(0x1p23f) | (p)[0]) - 0x1p23f)
#define store_u8(value, p) ((p)[0] = as_uint(SATURATE(value) + 0x1p23f))
#else
#define load_u8(p) ((real)(p)[0])
#define store_u8(value, p) ((p)[0] = convert_uchar_sat_rte(value))
#endif

#define BITS(T) GLUE(bits_, T)
#define PACK_BITS(T) GLUE(BITS(T), V)
#define bits_f16 ushort
#define bits_f32 float
#define bits_f64 double
#define bits_u8 uchar
#define bits_raw real

#define WIDEN(T, bits) GLUE(widen_, T)(bits)
#define widen_f32(bits) GLUE(convert_, PACK)(bits)
#define widen_f64(bits) (bits)
#define widen_u8(bits) widen_f32(bits)
#define widen_raw(bits) (bits)

#define NARROW(T, pack) GLUE(narrow_, T)(pack)
#define narrow_f32(pack) GLUE(convert_float, V)(pack)
#define narrow_f64(pack) (pack)
#define narrow_raw(pack) (pack)

#if !defined(RAW)
INLINE PACK widen_f16(PACK_BITS(f16) bits) {
    return GLUE(convert_, PACK)(GLUE(vload_half, V)(0, (private const half *)&bits));
}

INLINE PACK_BITS(f16) narrow_f16(PACK pack) {
    PACK_BITS(f16) bits;
    GLUE(GLUE(vstore_half, V), _rte)(pack, 0, (private half *)&bits);
    return bits;
}

INLINE PACK_BITS(u8) narrow_u8(PACK pack) {
#if DOUBLE
    /* NVIDIA turns a double NaN into 128. */
    return GLUE(GLUE(convert_uchar, V), _sat_rte)(fmax(pack, (PACK)0));
#elif COOPERATIVE
    return GLUE(convert_uchar, V)(GLUE(as_uint, V)(SATURATE(pack) + 0x1p23f));
#else
    /* Adding 2^23 leaves the nearest even integer in the low bits, far sooner than PoCL's rounding conversion does. */
    pack = pack > 0 ? pack : 0;
    pack = pack < 255 ? pack : 255;
    uint8 bytes = as_uint8(pack + 0x1p23f);
    return (uchar8)(as_uchar16(bytes.lo).s048c, as_uchar16(bytes.hi).s048c);
#endif
}
#endif

/* The vector at p, at any alignment. PoCL takes vload and vstore apart, but moves a packed struct whole. */
#define UNALIGNED(space, type, p) (((space struct __attribute__((packed, may_alias)) { type value; } *)(p))->value)
#define LOAD_PACK(T, p) WIDEN(T, UNALIGNED(global const, PACK_BITS(T), p))
#define STORE_PACK(T, pack, p) (UNALIGNED(global, PACK_BITS(T), p) = NARROW(T, pack))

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
#define LOAD_ALIGNED(T, p) WIDEN_WORDS(T, *(global const WORDS(T) *)(p))
#define STORE_ALIGNED(T, pack, p) (*(global WORDS(T) *)(p) = GLUE(as_, WORDS(T))(NARROW(T, pack)))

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

/* Defines gather_NAME, which gives bits with zeros past `count`, and read_NAME, for elements of type T. */
#define DEFINE_READ(NAME, T)                                                                                           \
    INLINE PACK_BITS(T) gather_##NAME(global const T *p, Index gap, int count) {                                       \
        global const BITS(T) *from = (global const BITS(T) *)p;                                                        \
        if (!COOPERATIVE && gap == 1 && count >= V) {                                                                  \
            return UNALIGNED(global const, PACK_BITS(T), from);                                                        \
        }                                                                                                              \
        PACK_BITS(T) bits = 0;                                                                                         \
        EACH_LANE(GATHER_LANE)                                                                                         \
        return bits;                                                                                                   \
    }                                                                                                                  \
    INLINE PACK read_##NAME(global const T *p, Index gap, int count) {                                                 \
        return WIDEN(T, gap == 0 ? (PACK_BITS(T))(*(global const BITS(T) *)p) : gather_##NAME(p, gap, count));         \
    }
DEFINE_READ(in, IN)

INLINE void write_out(PACK pack, global OUT *p, Index gap, int count) {
    global BITS(OUT) *to = (global BITS(OUT) *)p;
    PACK_BITS(OUT) bits = NARROW(OUT, pack);

    if (ALIGNED) {
        *(global WORDS(OUT) *)to = GLUE(as_, WORDS(OUT))(bits);
    } else if (!COOPERATIVE && gap == 1 && count >= V) {
        UNALIGNED(global, PACK_BITS(OUT), to) = bits;
    } else {
        EACH_LANE(SCATTER_LANE)
    }
}

/* Whether an element of a mask, of 1, 4 or 8 bytes, is not zero. */
INLINE bool is_set(global const uchar *mask, long at, int bytes) {
    return (bytes == 8 ? ((global const long *)mask)[at] : bytes == 4 ? ((global const int *)mask)[at] : mask[at]) != 0;
}

/* A CPU's own prefetching stops at each page, and PoCL's prefetch() does nothing. A hint past the end is harmless. */
#define PREFETCH_BYTES 2048
#define LINE_BYTES 64 /* of a cache */
#define PACKS_PER_LINE(T) ((int)(LINE_BYTES / sizeof(PACK_BITS(T))))
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(p) __builtin_prefetch((const void *)(ulong)(p))
#define PREFETCH_FOR_LATER(p) __builtin_prefetch((const void *)(ulong)(p), 0, 2) /* into the second cache */
#else
#define PREFETCH(p)
#define PREFETCH_FOR_LATER(p)
#endif
