package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.ImageShape;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import io.gatun.internal.plan.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Plans the kernels of image.cl. An image's layout is that of the NCHW tensor that it holds. */
final class ImagePlanners {
    private static final int GROUP = 32;
    private static final int CHANNEL_AXIS = 1 << 1;

    private ImagePlanners() {}

    /** Between a tensor and an image. */
    enum Packing implements Planner {
        PACK,
        UNPACK;

        @Override
        public String operatorName() {
            return this == PACK ? "pack" : "unpack";
        }

        @Override
        public Layout result(List<Layout> inputs) {
            return Layout.dense(inputs.getFirst().type(), inputs.getFirst().shape());
        }

        @Override
        public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
            boolean packs = this == PACK;
            plan.launch(
                    variant(limits, out.type(), name() + "_IMAGE").kernel("image_" + operatorName()),
                    range(ImageShape.width(out), out, limits),
                    List.of(
                            packs ? new Argument.Operand(0) : new Argument.Direct(0),
                            packs ? new Argument.Direct(1) : new Argument.Operand(1),
                            Argument.Value.ofLongs(out.shape()),
                            strides(Port.operand(0, packs ? inputs.getFirst() : out))));
        }
    }

    /** Across channels; a second input is the scale. */
    record Normalizing(Normalize options) implements Planner {
        @Override
        public String operatorName() {
            return "normalize";
        }

        @Override
        public Layout result(List<Layout> inputs) {
            if (options.axes().bitsFor(inputs.getFirst()) != CHANNEL_AXIS) {
                throw new IllegalArgumentException("an image is normalised only across channels: got " + options
                        + "; expected Normalize.over(1), or unpack it first");
            }
            return new NormalizePlanner(options).result(inputs);
        }

        @Override
        public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
            boolean scaled = inputs.size() > 1;
            Port scale = Port.operand(1, inputs.getLast());
            List<Argument> arguments =
                    new ArrayList<>(List.of(new Argument.Direct(0), new Argument.Direct(inputs.size())));
            if (scaled) {
                arguments.addAll(scale.arguments());
            }
            arguments.add(Argument.Value.ofLongs(out.shape()));
            arguments.add(strides(scale));
            arguments.add(Reduction.constants(options, DType.F32, out.size(1)));
            plan.launch(
                    variant(limits, out.type(), "NORMALIZE")
                            .flag("SCALED", scaled)
                            .kernel("image_normalize"),
                    range(out.size(3), out, limits),
                    arguments);
        }
    }

    /** With two taps on each axis. */
    record Resizing(Resize options) implements Planner {
        @Override
        public String operatorName() {
            return "resize";
        }

        @Override
        public Layout result(List<Layout> inputs) {
            Filter filter = options.sampling.filter();
            if ((filter != Filter.LINEAR && filter != Filter.NEAREST) || options.sampling.antialias()) {
                throw new IllegalArgumentException(
                        "an image is resized only by linear or nearest without antialias: got " + options
                                + "; unpack it first");
            }
            return new ResizePlanner(options.channelsFirst()).result(inputs);
        }

        @Override
        public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
            Layout in = inputs.getFirst();
            List<Argument> arguments = new ArrayList<>(List.of(
                    new Argument.Direct(0),
                    new Argument.Direct(1),
                    Argument.Value.ofLongs(out.shape()),
                    Argument.Value.ofLongs(in.shape())));
            Resize resize = options.forResult(Arrays.equals(in.shape(), out.shape()));
            for (Taps taps : List.of(
                    Taps.ofHeight(resize, in.size(2), out.size(2)), Taps.ofWidth(resize, in.size(3), out.size(3)))) {
                arguments.add(Tables.ints(plan, taps.outputs(), taps::first));
                arguments.add(
                        Tables.reals(plan, false, 2 * taps.outputs(), i -> taps.roundedWeight(i / 2, i % 2, false)));
            }
            plan.launch(
                    variant(limits, out.type(), "RESIZE_IMAGE").kernel("image_resize"),
                    range(ImageShape.width(out), out, limits),
                    arguments);
        }
    }

    private static Variant variant(Limits limits, DType type, String function) {
        return new Variant(limits, "image/pixels.cl")
                .flag(function, true)
                .type("IN", type)
                .type("OUT", type)
                .define("V", 4)
                .flag("ROWS", true)
                .flag("ALIGNED", false)
                .flag("COOPERATIVE", true)
                .define("GROUP", limits.groupSize(GROUP));
    }

    private static Range range(long width, Layout out, Limits limits) {
        int group = limits.groupSize(GROUP);
        return new Range(2, Math.ceilDiv(width, group) * group, ImageShape.height(out), 1, group, 1, 1);
    }

    private static Argument strides(Port tensor) {
        long[] strides = new long[4];
        for (int axis = 0; axis < strides.length; axis++) {
            strides[axis] = tensor.broadcastStride(axis, strides.length);
        }
        return Argument.Value.ofLongs(strides);
    }
}
