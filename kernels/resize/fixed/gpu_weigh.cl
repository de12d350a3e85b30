/* Makes the tables of gpu.cl for Pillow's bilinear and bicubic filters, of `radius` 1 and 2, in Pillow's order of
 * operations and so with its bits. A group takes an axis. */

#include "lib/types.cl"

typedef struct {
    long source, lowest, inputs; /* the picture's length, and the part of it that the table counts */
    long first, outputs, steps, table;
    long start, step; /* the bits of doubles */
} WeighedAxis;

static inline double weight_at(double distance, int radius) {
    double d = fabs(distance);
    if (radius == 1) {
        return d < 1 ? 1 - d : 0;
    }
    return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : d < 2 ? (((d - 5) * d + 8) * d - 4) * -0.5 : 0;
}

KERNEL fixed_weigh(global const WeighedAxis *restrict axes, int radius, global int *restrict tables) {
    WeighedAxis axis = axes[get_group_id(0)];
    double widening = fmax(as_double(axis.step), 1.0);
    double narrowing = 1 / widening;
    tables += axis.table;
    for (long output = get_local_id(0); output < axis.outputs; output += GROUP_SIZE) {
        double centre = as_double(axis.start) + (axis.first + output + 0.5) * as_double(axis.step);
        long from = max((long)(centre - radius * widening + 0.5), 0L);
        long to = min((long)(centre + radius * widening + 0.5), axis.source);
        double sum = 0;
        for (long input = from; input < to; input++) {
            sum += weight_at((input - centre + 0.5) * narrowing, radius);
        }
        long four = min((from - axis.lowest) / 4, (axis.inputs + 3) / 4 - axis.steps);
        tables[4 * axis.steps * axis.outputs + output] = four;
        for (long tap = 0; tap < 4 * axis.steps; tap++) {
            long input = axis.lowest + 4 * four + tap;
            double weight =
                input >= from && input < to ? weight_at((input - centre + 0.5) * narrowing, radius) / sum : 0;
            tables[4 * (tap / 4 * axis.outputs + output) + tap % 4] =
                (int)(weight * (1 << 22) + (weight < 0 ? -0.5 : 0.5));
        }
    }
}
