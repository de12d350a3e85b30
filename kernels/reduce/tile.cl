/* Short vectors on a GPU, in a dense [blocks, length, inner] tensor reduced over `length`.
 *
 * A group copies whole blocks to local memory with contiguous loads, whatever their size and alignment, and then each
 * work-item takes whole vectors. Blocks whose size would cause bank conflicts are PADDED by one element. `inner` is 1
 * unless the vectors are INTERLEAVED. A ROW_LENGTH that is not 0 is the length, as a constant. */

#define ROWS 1
#define V 2
#define ALIGNED 0
#define BLOCK 8

#include "reduce/sums.cl"

typedef struct {
    long blocks, blocks_per_group, length, inner;
    long block_magic, inner_magic; /* 2^32 over each size, rounded up, for dividing by it */
    long aux_block, aux_step, aux_inner;
} TileGeometry;

#if ROW_LENGTH
#define UNROLL_SUM _Pragma("unroll")
#define UNROLL_WRITE
#else
#define UNROLL_SUM _Pragma("unroll 1")
#define UNROLL_WRITE _Pragma("unroll 4")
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
    UNROLL_SUM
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

KERNEL reduce_tile(TENSOR_PARAMETERS, Constants c, TileGeometry g) {
    local real tile[GROUP_SIZE * LOADS];
    int me = get_local_id(0);
    int length = ROW_LENGTH ? ROW_LENGTH : g.length;
    int inner = INTERLEAVED ? g.inner : 1;
    uint block_magic = g.block_magic;
    long first_block = get_group_id(0) * g.blocks_per_group;
    int blocks = min(g.blocks_per_group, g.blocks - first_block);
    int left = blocks * length * inner - me;
#define IN_TILE(i) (me + (i)*GROUP_SIZE + (PADDED ? mul_hi((uint)(me + (i)*GROUP_SIZE), block_magic) : 0))

    global const BITS(IN) *from = (global const BITS(IN) *)(in + in_offset + first_block * length * inner + me);
    BITS(IN) held[LOADS];
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        held[i] = i * GROUP_SIZE < left ? from[i * GROUP_SIZE] : 0;
    }
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        if (!PADDED || i * GROUP_SIZE < left) {
            tile[IN_TILE(i)] = WIDEN(IN, (PACK_BITS(IN))held[i]).s0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    out += out_offset + first_block * inner * (KIND == NORMALIZE ? length : 1);
#pragma unroll 1
    for (int vector = me; vector < blocks * inner; vector += GROUP_SIZE) {
        int block = INTERLEAVED ? mul_hi((uint)vector, (uint)g.inner_magic) : vector;
        int column = vector - block * inner;
        local real *p = tile + (block * (length * inner + PADDED) + column);
        real sum = sum_vector(p, length, inner);
        Outcome outcome;
        /* With so few elements to a vector, the usual case must not pay for choosing among scales. */
        if (is_safe(sum, &c)) {
            outcome = outcome_of(sum, 1, c.count, &c);
        } else {
            real scale = scale_for(sum, &c);
            sum = settle(sum, sum_vector_rescaled(p, length, inner, scale), scale);
            outcome = outcome_of(sum, scale, c.count, &c);
        }
        if (KIND == NORMALIZE) {
            global const IN *weight =
                (global const IN *)aux + aux_offset + (first_block + block) * g.aux_block + column * g.aux_inner;
            UNROLL_WRITE
            for (int i = 0; i < length; i++, weight += g.aux_step) {
                real x = p[i * inner] * outcome.first * outcome.second;
                p[i * inner] = SCALED ? x * LOAD(IN, weight) : x;
            }
        } else {
            STORE(OUT, outcome.first, out + vector);
        }
    }

    if (KIND == NORMALIZE) {
        barrier(CLK_LOCAL_MEM_FENCE);
        out += me;
#pragma unroll
        for (int i = 0; i < LOADS; i++) {
            if (i * GROUP_SIZE < left) {
                STORE(OUT, tile[IN_TILE(i)], out + i * GROUP_SIZE);
            }
        }
    }
}
