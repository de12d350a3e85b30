package io.gatun.internal.op.resize;

import io.gatun.internal.geometry.Extent;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;

/**
 * The filters with which a preprocess resizes in floats, under the API's names. PyTorch works out positions in float, which
 * shows in the fourth digit on a large picture, so these do too.
 */
public enum FloatTaps {
    BILINEAR(Filter.LINEAR),
    BICUBIC(Filter.CUBIC),
    BILINEAR_ANTIALIAS(Filter.LINEAR),
    BICUBIC_ANTIALIAS(Filter.CUBIC),
    BLURRED_TORCHVISION(Filter.LINEAR),
    BLURRED_SKIMAGE(Filter.LINEAR);

    private final Filter filter;

    FloatTaps(Filter filter) {
        this.filter = filter;
    }

    /** Adds the launches that resize the visible outputs into dense F32 planes. */
    public void addResize(
            KernelTensor source,
            Pictures in,
            Extent rows,
            Extent columns,
            KernelTensor planes,
            Limits limits,
            Plan.Builder plan) {
        Pictures out = Pictures.of(planes.layout(), false);
        new AxisPasses(new ResizeParameters(source, planes, in, out, of(rows), of(columns)), limits, plan).add();
    }

    /** Refuses an axis whose table would pass the limits, without building it. */
    public void requireFits(Extent extent) {
        Taps.requireFits(extent.source(), extent.visible(), widest(extent));
    }

    private boolean widens() {
        return this == BILINEAR_ANTIALIAS || this == BICUBIC_ANTIALIAS;
    }

    private double widest(Extent extent) {
        return 2 * Math.ceil(filter.radius * (widens() ? Math.max((float) extent.step(), 1) : 1))
                + 2.0 * blurRadius(extent)
                + 1;
    }

    private double deviation(Extent extent) {
        return Math.max(this == BLURRED_TORCHVISION ? ((float) extent.step() - 1) / 2 : (extent.step() - 1) / 2, 0);
    }

    private long blurRadius(Extent extent) {
        return switch (this) {
            case BLURRED_TORCHVISION -> (long) Math.ceil(3 * (float) deviation(extent));
            case BLURRED_SKIMAGE -> (long) (4 * deviation(extent) + 0.5);
            default -> 0;
        };
    }

    private Taps of(Extent extent) {
        return Taps.build(
                extent.source(), extent.visible(), widest(extent), widens() ? widened(extent) : blurred(extent));
    }

    private Taps.Window widened(Extent extent) {
        float step = (float) extent.step();
        float reach = (float) filter.radius * Math.max(step, 1);
        return (output, weights) -> {
            double centre = (float) (extent.start() + step * (extent.firstVisible() + output + 0.5));
            long start = Math.clamp((long) (centre - reach + 0.5), 0, extent.source() - 1);
            long end = Math.min((long) (centre + reach + 0.5), extent.source());
            for (long j = start; j < end; j++) {
                weights[(int) (j - start)] = filter.weight((j - centre + 0.5) / Math.max(step, 1), -0.5);
            }
            return start;
        };
    }

    /** Interpolates between inputs, each of which is a Gaussian sum of its neighbours if the filter blurs. */
    private Taps.Window blurred(Extent extent) {
        int radius = (int) blurRadius(extent);
        double[] bell = new double[radius + 1];
        for (int distance = 0; distance <= radius; distance++) {
            bell[distance] = distance == 0 ? 1 : StrictMath.exp(-0.5 * Math.pow(distance / deviation(extent), 2));
        }
        long last = extent.source() - 1;
        return (output, weights) -> {
            double centre = extent.firstVisible() + output + 0.5;
            double x = extent.start()
                    + (this == BLURRED_SKIMAGE
                            ? centre * extent.step() - 0.5
                            : Math.fma((float) extent.step(), (float) centre, -0.5f));
            x = this == BLURRED_SKIMAGE ? Math.min(Math.abs(x), 2 * last - x) : x;
            long first = (long) Math.floor(x) + 1 - (long) filter.radius;
            long start = Math.max(Math.clamp(first, 0, last) - radius, 0);
            for (long j = first; j < first + 2 * (long) filter.radius; j++) {
                for (int distance = -radius; distance <= radius; distance++) {
                    long mirrored = Math.abs(
                            Math.floorMod(Math.clamp(j, 0, last) + distance + last, Math.max(2 * last, 1)) - last);
                    weights[(int) (mirrored - start)] += filter.weight(j - x, -0.75) * bell[Math.abs(distance)];
                }
            }
            return start;
        };
    }
}
