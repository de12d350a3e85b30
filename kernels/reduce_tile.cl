/* reduce_tile: short vectors on a GPU, in a dense [blocks, length, inner] tensor reduced over `length`.
 *
 * A group copies whole blocks to local memory with contiguous loads, whatever their size and alignment, and then each
 * work-item takes whole vectors. Blocks of even size are padded by one element, against bank conflicts. */

#define TILE (GROUP * LOADS)
#define BLOCK 8

typedef struct {
    long blocks, blocks_per_group, length, inner;
    long padding_magic; /* 2^32 over the block's size, rounded up; 0 for no padding */
    long inner_magic;   /* the same for `inner`; 0 if that is 1 */
    long aux_block, aux_step, aux_inner;
} Geometry;

INLINE real sum_vector(local const real *p, int length, int inner, bool rescaled, real scale) {
    real sum = 0;
    for (int block = 0; block < length; block += BLOCK) {
        real part = 0;
        int end = min(block + BLOCK, length);
        for (int i = block; i < end; i++) {
            real x = p[i * inner];
            if (rescaled) {
                x *= scale;
                x = DROP_NAN(real, x);
            }
            part = PLUS_TERM(part, x);
        }
        sum += part;
    }
    return sum;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void reduce_tile(TENSOR_PARAMETERS, Constants c, Geometry g) {
    local real tile[TILE];
    int me = get_local_id(0);
    int length = g.length;
    int inner = g.inner;
    uint padding_magic = g.padding_magic;
    int pitch = length * inner + (padding_magic != 0);
    long first_block = get_group_id(0) * g.blocks_per_group;
    int blocks = min(g.blocks_per_group, g.blocks - first_block);
    int elements = blocks * length * inner;

    global const BITS(IN) *from = (global const BITS(IN) *)(in + in_offset + first_block * length * inner + me);
    PACK_BITS(IN) held[LOADS / V];
#pragma unroll
    for (int i = 0; i < LOADS / V; i++) {
        held[i] = 0;
#define LOAD_LANE(lane)                                                                                                \
    if (me + (i * V + lane) * GROUP < elements) {                                                                      \
        held[i].s##lane = from[(i * V + lane) * GROUP];                                                                \
    }
        EACH_LANE(LOAD_LANE)
    }
#pragma unroll
    for (int i = 0; i < LOADS / V; i++) {
        PACK x = WIDEN(IN, held[i]);
#define KEEP_LANE(lane)                                                                                                \
    if (me + (i * V + lane) * GROUP < elements) {                                                                      \
        uint element = me + (i * V + lane) * GROUP;                                                                    \
        tile[element + mul_hi(element, padding_magic)] = x.s##lane;                                                    \
    }
        EACH_LANE(KEEP_LANE)
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint vector = me; vector < blocks * inner; vector += GROUP) {
        int block = inner == 1 ? vector : mul_hi(vector, (uint)g.inner_magic);
        int column = vector - block * inner;
        local real *p = tile + block * pitch + column;
        real sum = sum_vector(p, length, inner, false, 1);
        real scale = scale_for(sum, &c);
        if (scale != 1) {
            sum = settle(sum, sum_vector(p, length, inner, true, scale), scale);
        }
#ifdef NORMALIZE
        Factors factors = factors_for(sum, scale, &c);
        global const IN *weights = aux + aux_offset + (first_block + block) * g.aux_block + column * g.aux_inner;
        for (int i = 0; i < length; i++) {
            real x = p[i * inner] * factors.first * factors.second;
            p[i * inner] = SCALED ? x * LOAD(IN, weights + i * g.aux_step) : x;
        }
#else
        STORE(OUT, result_of(sum, scale, c.count), out + out_offset + first_block * inner + vector);
#endif
    }

#ifdef NORMALIZE
    barrier(CLK_LOCAL_MEM_FENCE);
    global OUT *to = out + out_offset + first_block * length * inner;
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        uint element = me + i * GROUP;
        if (element < elements) {
            STORE(OUT, tile[element + mul_hi(element, padding_magic)], to + element);
        }
    }
#endif
}
