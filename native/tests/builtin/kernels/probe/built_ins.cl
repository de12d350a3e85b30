/* Each item takes 8 inputs. It includes nothing, so that a driver can build it too. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

/* Writes 16 results: from the vector form, and then from the scalar one. */
kernel void from_halves(global const half *in, global float *out) {
    size_t at = get_global_id(0);
    vstore8(vload_half8(at, in), 2 * at, out);
    for (int i = 0; i < 8; i++) {
        out[16 * at + 8 + i] = vload_half(8 * at + i, in);
    }
}

#ifdef T
#define JOIN(a, b) a##b
#define NAMED(a, b) JOIN(a, b)
#define T8 NAMED(T, 8)
#define TO_T8 NAMED(convert_, T8)

/* Likewise. */
kernel void to_halves(global const T *in, global half *out) {
    size_t at = get_global_id(0);
    vstore_half8_rte(vload8(at, in), 2 * at, out);
    for (int i = 0; i < 8; i++) {
        vstore_half_rte(in[8 * at + i], 16 * at + 8 + i, out);
    }
}

/* Writes 8 results of each built-in, in the order of the test's own. `in` holds 8 of x and then 8 of y. */
kernel void arithmetic(global const T *in, global T *out) {
    in += 16 * get_global_id(0);
    out += 13 * 8 * get_global_id(0);
    T8 x = vload8(0, in);
    T8 y = vload8(1, in);
    vstore8(sqrt(fabs(x)), 0, out);
    vstore8(x / y, 1, out);
    vstore8(fma(x, y, -(x * y)), 2, out);
    vstore8(fmax(fabs(x), fabs(y)), 3, out);
    vstore8(copysign(x, y), 4, out);
    vstore8(TO_T8(convert_uchar8_sat_rte(fmax(x, (T8)0))), 5, out);
    vstore8(TO_T8(isfinite(x)), 6, out);
    vstore8((T8)(any(x > y) + 2 * all(x == x)), 7, out);
    vstore8(TO_T8(shuffle(convert_float8(x), (uint8)(15, 6, 5, 4, 3, 2, 1, 8))), 8, out);
    vstore8(TO_T8(clamp(convert_int8(x > y) * 300 + (int8)(0, 50, 100, 150, 200, 250, 300, 350), 0, 255)), 9, out);
    for (int i = 0; i < 8; i++) {
        out[80 + i] = nextafter(in[i], in[8 + i]);
        out[88 + i] = convert_uchar_sat_rte(fmax(in[i], (T)0));
        out[96 + i] = isfinite(in[i]) + 2 * clz((1 << i) - 1);
    }
}
#endif
