/* Holds the OpenCL C built-ins to the bits of C's own. Given the path of built_ins.cl, it holds a driver to the same.
 */
#include "fixtures.h"

#include <float.h>
#include <stdio.h>
#include <tgmath.h>

enum { HALVES = 1 << 16, HALF_INFINITY = 0x7C00, HALF_SIGN = 0x8000, RESULTS = 13 };

static gatun_context *context;
static char source[8192];

static void run(const char *name, const char *options, uint64_t items, void *in, size_t in_bytes, void *out,
                size_t out_bytes) {
    gatun_build build = {.name = name, .options = options, .code = source, .code_bytes = strlen(source)};
    gatun_kernel *kernel = NULL;
    gatun_kernel_info info;
    OK(gatun_kernel_build(context, &build, &kernel, &info, &error));
    gatun_launch launch;
    start_launch(&launch, kernel, items);
    pass_host(&launch, 0, in_bytes);
    pass_host(&launch, 1, out_bytes);
    OK(gatun_launch_on_host(&launch, in, out, NULL, NULL, &error));
}

static bool same(double actual, double expected) {
    return isnan(expected) ? isnan(actual) : actual == expected && !signbit(actual) == !signbit(expected);
}

/* Infinity comes out as 65536, the value towards which the largest half rounds. */
static double magnitude_of(int half) {
    int exponent = (half & HALF_INFINITY) >> 10;
    return exponent == 0 ? ldexp(half & 1023, -24) : ldexp(1024 + (half & 1023), exponent - 25);
}

static double value_of(int half) {
    double special = (half & 1023) == 0 ? INFINITY : NAN;
    return copysign((half & HALF_INFINITY) == HALF_INFINITY ? special : magnitude_of(half), half < HALF_SIGN ? 1 : -1);
}

static void test_every_half_widens(void) {
    static uint16_t in[HALVES];
    static float out[HALVES / 8][2][8];
    for (int half = 0; half < HALVES; half++) {
        in[half] = (uint16_t)half;
    }
    run("from_halves", "", HALVES / 8, in, sizeof in, out, sizeof out);
    for (int half = 0; half < HALVES; half++) {
        CHECK(same(out[half / 8][0][half % 8], value_of(half)) && same(out[half / 8][1][half % 8], value_of(half)));
    }
}

/* An item tries a half, then just below, at and just above the tie with the next, and then the four negated. The last
 * item has what lies outside the halves. */
#define DEFINE_ROUNDING_TEST(T, LARGEST, SMALLEST)                                                                     \
    static void test_##T##s_round_to_halves(void) {                                                                    \
        static T in[HALF_INFINITY + 1][8] = {                                                                          \
            [HALF_INFINITY] = {SMALLEST, LARGEST, INFINITY, NAN, -(SMALLEST), -(LARGEST), -INFINITY, NAN}};            \
        static uint16_t out[HALF_INFINITY + 1][16];                                                                    \
        for (int half = 0; half < HALF_INFINITY; half++) {                                                             \
            T tie = (T)((magnitude_of(half) + magnitude_of(half + 1)) / 2);                                            \
            T tried[] = {(T)magnitude_of(half), nextafter(tie, (T)0), tie, nextafter(tie, LARGEST)};                   \
            for (int i = 0; i < 8; i++) {                                                                              \
                in[half][i] = i < 4 ? tried[i] : -tried[i - 4];                                                        \
            }                                                                                                          \
        }                                                                                                              \
        run("to_halves", " -DT=" #T, COUNT_OF(in), in, sizeof in, out, sizeof out);                                    \
        check_halves(out);                                                                                             \
    }

static void check_halves(uint16_t out[][16]) {
    for (int i = 0; i < 16; i++) {
        int sign = i % 8 < 4 ? 0 : HALF_SIGN;
        for (int half = 0; half < HALF_INFINITY; half++) {
            int expected[] = {half, half, half + half % 2, half + 1};
            CHECK(out[half][i] == (sign | expected[i % 4]));
        }
        int outside[] = {0, HALF_INFINITY, HALF_INFINITY, HALF_INFINITY + 1};
        CHECK(same(value_of(out[HALF_INFINITY][i]), value_of(sign | outside[i % 4])));
    }
}

DEFINE_ROUNDING_TEST(float, FLT_MAX, FLT_TRUE_MIN)
DEFINE_ROUNDING_TEST(double, DBL_MAX, DBL_TRUE_MIN)

static const double VALUES[] = {0,
                                -0.0,
                                0.5,
                                1.5,
                                2.5,
                                0.1,
                                -0.7,
                                3,
                                254.5,
                                255.5,
                                1e10,
                                -1e10,
                                FLT_MIN,
                                FLT_TRUE_MIN,
                                -FLT_TRUE_MIN,
                                FLT_MAX,
                                DBL_MIN,
                                DBL_TRUE_MIN,
                                DBL_MAX,
                                -DBL_MAX,
                                1 + DBL_EPSILON,
                                INFINITY,
                                -INFINITY,
                                NAN};

enum { ITEMS = COUNT_OF(VALUES) * COUNT_OF(VALUES) / 8 };

/* Every pair of the values. */
#define DEFINE_ARITHMETIC_TEST(T)                                                                                      \
    static void test_##T##_arithmetic(void) {                                                                          \
        static T in[ITEMS][16];                                                                                        \
        static T out[ITEMS][RESULTS][8];                                                                               \
        for (size_t pair = 0; pair < 8 * ITEMS; pair++) {                                                              \
            in[pair / 8][pair % 8] = (T)VALUES[pair % COUNT_OF(VALUES)];                                               \
            in[pair / 8][8 + pair % 8] = (T)VALUES[pair / COUNT_OF(VALUES)];                                           \
        }                                                                                                              \
        run("arithmetic", " -DT=" #T, ITEMS, in, sizeof in, out, sizeof out);                                          \
        for (size_t pair = 0; pair < 8 * ITEMS; pair++) {                                                              \
            const T *xs = in[pair / 8];                                                                                \
            int lane = (int)(pair % 8);                                                                                \
            T x = xs[lane];                                                                                            \
            T y = xs[8 + lane];                                                                                        \
            int any = 0;                                                                                               \
            int all = 1;                                                                                               \
            for (int i = 0; i < 8; i++) {                                                                              \
                any |= xs[i] > xs[8 + i];                                                                              \
                all &= !isnan(xs[i]);                                                                                  \
            }                                                                                                          \
            double byte = x > 0 ? fmin(rint(x), 255) : 0;                                                              \
            int finite = isfinite(x) != 0;                                                                             \
            double expected[RESULTS] = {sqrt(fabs(x)),                                                                 \
                                        x / y,                                                                         \
                                        fma(x, y, -(x * y)),                                                           \
                                        fmax(fabs(x), fabs(y)),                                                        \
                                        copysign(x, y),                                                                \
                                        byte,                                                                          \
                                        -finite,                                                                       \
                                        any + 2 * all,                                                                 \
                                        (float)xs[7 - lane],                                                           \
                                        fmin(fmax(50 * lane - 300 * (x > y), 0), 255),                                 \
                                        nextafter(x, y),                                                               \
                                        byte,                                                                          \
                                        finite + 2 * (32 - lane)};                                                     \
            for (int result = 0; result < RESULTS; result++) {                                                         \
                (void)snprintf(error.message, sizeof error.message, "result %d of %a and %a", result, x, y);           \
                CHECK(same(out[pair / 8][result][lane], expected[result]));                                            \
            }                                                                                                          \
        }                                                                                                              \
    }

DEFINE_ARITHMETIC_TEST(float)
DEFINE_ARITHMETIC_TEST(double)

static void open_opencl_cpu(const char *path) {
    FILE *file = fopen(path, "re");
    CHECK(file != NULL && fread(source, 1, sizeof source, file) < sizeof source && fclose(file) == 0);
    static gatun_device_info devices[16];
    uint64_t count = 0;
    OK(gatun_devices_list(0, devices, COUNT_OF(devices), &count, &error));
    uint64_t index = 0;
    while (index < count && (devices[index].features & GATUN_DEVICE_CPU) == 0) {
        index++;
    }
    OK(gatun_context_create(index, 0, 1, &context, &error));
}

int main(int argc, char **argv) {
    if (argc > 1) {
        open_opencl_cpu(argv[1]);
    } else {
        context = open_built_in(0, 2);
    }
    test_every_half_widens();
    test_floats_round_to_halves();
    test_doubles_round_to_halves();
    test_float_arithmetic();
    test_double_arithmetic();
    gatun_context_release(context);
    return 0;
}
