/* reduce_tile: short vectors on a GPU, in a dense [blocks, length, inner] tensor reduced over `length`.
 *
 * A group copies whole blocks to local memory with contiguous loads, whatever their size and alignment, and then each
 * work-item takes whole vectors. Blocks whose size would cause bank conflicts are PADDED by one element. Without
 * COLUMNS `inner` is 1, and then the shortest lengths are constants, as ROW_LENGTH. */

#include "reduce/sums.cl"

#define BLOCK 8

typedef struct {
    long blocks, blocks_per_group, length, inner;
    long block_magic, inner_magic; /* 2^32 over each size, rounded up, for dividing by it */
    long aux_block, aux_step, aux_inner;
} Geometry;

#ifdef ROW_LENGTH
#define SHORT_LOOP _Pragma("unroll")
#else
#define SHORT_LOOP _Pragma("unroll 1")
#endif

INLINE real sum_vector(local const real *p, int length, int inner) {
    real sum = 0;
#pragma unroll 1
    for (; length >= BLOCK; length -= BLOCK, p += BLOCK * inner) {
        real part = 0;
#pragma unroll
        for (int i = 0; i < BLOCK; i++) {
            part = PLUS_TERM(part, p[i * inner]);
        }
        sum += part;
    }
    real rest = 0;
    SHORT_LOOP
    for (int i = 0; i < length; i++) {
        rest = PLUS_TERM(rest, p[i * inner]);
    }
    return sum + rest;
}

INLINE real sum_vector_rescaled(local const real *p, int length, int inner, real scale) {
    real sum = 0;
    real error = 0;
#pragma unroll 1
    for (int i = 0; i < length; i++) {
        real x = p[i * inner] * scale;
        x = DROP_NAN(real, x);
        KAHAN_ADD(real, sum, error, PLUS_TERM((real)0, x))
    }
    return sum;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void reduce_tile(TENSOR_PARAMETERS, Constants c, Geometry g) {
    local real tile[GROUP * LOADS];
    int me = get_local_id(0);
#ifdef ROW_LENGTH
    int length = ROW_LENGTH;
#else
    int length = g.length;
#endif
    int inner = COLUMNS ? g.inner : 1;
    uint block_magic = g.block_magic;
    long first_block = get_group_id(0) * g.blocks_per_group;
    int blocks = min(g.blocks_per_group, g.blocks - first_block);
    int left = blocks * length * inner - me;
#define IN_TILE(i) (me + (i)*GROUP + (PADDED ? mul_hi((uint)(me + (i)*GROUP), block_magic) : 0))

    global const BITS(IN) *from = (global const BITS(IN) *)(in + in_offset + first_block * length * inner + me);
    BITS(IN) held[LOADS];
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        held[i] = i * GROUP < left ? from[i * GROUP] : 0;
    }
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        if (!PADDED || i * GROUP < left) {
            tile[IN_TILE(i)] = WIDEN(IN, (PACK_BITS(IN))held[i]).s0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

#ifdef NORMALIZE
    out += out_offset + first_block * inner * length;
#else
    out += out_offset + first_block * inner;
#endif
#pragma unroll 1
    for (int vector = me; vector < blocks * inner; vector += GROUP) {
        int block = COLUMNS ? mul_hi((uint)vector, (uint)g.inner_magic) : vector;
        int column = vector - block * inner;
        local real *p = tile + (block * (length * inner + PADDED) + column);
        real sum = sum_vector(p, length, inner);
#ifdef NORMALIZE
        Factors factors;
#define FINISH(scale) factors = factors_for(sum, scale, &c)
#else
        real result;
#define FINISH(scale) result = result_of(sum, scale, c.count)
#endif
        /* With so few elements to a vector, the usual case must not pay for choosing among scales. */
        if (is_safe(sum, &c)) {
            FINISH(1);
        } else {
            real scale = scale_for(sum, &c);
            sum = settle(sum, sum_vector_rescaled(p, length, inner, scale), scale);
            FINISH(scale);
        }
#ifdef NORMALIZE
        global const IN *weight = aux + aux_offset + (first_block + block) * g.aux_block + column * g.aux_inner;
#ifndef ROW_LENGTH
#pragma unroll 4
#endif
        for (int i = 0; i < length; i++, weight += g.aux_step) {
            real x = p[i * inner] * factors.first * factors.second;
            p[i * inner] = SCALED ? x * LOAD(IN, weight) : x;
        }
#else
        STORE(OUT, result, out + vector);
#endif
    }

#ifdef NORMALIZE
    barrier(CLK_LOCAL_MEM_FENCE);
    out += me;
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        if (i * GROUP < left) {
            STORE(OUT, tile[IN_TILE(i)], out + i * GROUP);
        }
    }
#endif
}
