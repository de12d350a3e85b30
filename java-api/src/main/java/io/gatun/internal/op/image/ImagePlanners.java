package io.gatun.internal.op.image;

import io.gatun.internal.op.reduce.NormalizePlanner;
import io.gatun.internal.op.reduce.Reduction;
import io.gatun.internal.op.resize.Filter;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.ResizePlanner;
import io.gatun.internal.op.resize.Taps;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.ImageShape;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import io.gatun.internal.plan.Range;
import io.gatun.internal.plan.Tables;
import io.gatun.internal.plan.Variant;
import java.util.ArrayList;
import java.util.List;

/** The planners of images. An image's layout is that of the NCHW tensor that it holds. */
public final class ImagePlanners {
    private static final int GROUP = 32;
    private static final int CHANNEL_AXIS = 1 << 1;

    private ImagePlanners() {}

    /** Between a tensor and an image. */
    public enum Packing implements Planner {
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
            variant(limits, "pack", operatorName(), out)
                    .launch(
                            plan,
                            range(ImageShape.width(out), out, limits),
                            List.of(
                                    packs ? new Argument.Operand(0) : new Argument.Direct(0),
                                    packs ? new Argument.Direct(1) : new Argument.Operand(1),
                                    Argument.Value.ofLongs(out.shape()),
                                    strides(KernelTensor.operand(0, packs ? inputs.getFirst() : out))));
        }
    }

    /** Across channels; a second input is the scale. */
    public record Normalizing(NormalizePlanner options) implements Planner {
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
            return options.result(inputs);
        }

        @Override
        public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
            KernelTensor scale = KernelTensor.operand(1, inputs.getLast());
            boolean scaled = inputs.size() > 1;
            List<Argument> arguments =
                    new ArrayList<>(List.of(new Argument.Direct(0), new Argument.Direct(inputs.size())));
            arguments.addAll(scaled ? scale.arguments() : List.of());
            arguments.add(Argument.Value.ofLongs(out.shape()));
            arguments.add(strides(scale));
            arguments.add(Reduction.constants(options, false, out.size(1), plan));
            variant(limits, "normalize", "normalize", out)
                    .flag("SCALED", scaled)
                    .launch(plan, range(out.size(3), out, limits), arguments);
        }
    }

    /** With two taps on each axis; {@code options} has channels first. */
    public record Resizing(ResizePlanner options) implements Planner {
        @Override
        public String operatorName() {
            return "resize";
        }

        @Override
        public Layout result(List<Layout> inputs) {
            Filter filter = options.sampling().filter();
            if ((filter != Filter.LINEAR && filter != Filter.NEAREST)
                    || options.sampling().antialias()) {
                throw new IllegalArgumentException(
                        "an image is resized only by linear or nearest without antialias: got " + options
                                + "; unpack it first");
            }
            return options.result(inputs);
        }

        @Override
        public void plan(List<Layout> inputs, Layout out, Limits limits, Plan.Builder plan) {
            Layout in = inputs.getFirst();
            List<Argument> arguments = new ArrayList<>(List.of(
                    new Argument.Direct(0),
                    new Argument.Direct(1),
                    Argument.Value.ofLongs(out.shape()),
                    Argument.Value.ofLongs(in.shape())));
            for (Taps taps : options.taps(Pictures.of(in, false), Pictures.of(out, false))) {
                arguments.add(Tables.ints(plan, taps.outputs(), taps::first));
                arguments.add(
                        Tables.reals(plan, false, 2 * taps.outputs(), i -> taps.roundedWeight(i / 2, i % 2, false)));
            }
            variant(limits, "resize", "resize", out).launch(plan, range(ImageShape.width(out), out, limits), arguments);
        }
    }

    private static Variant variant(Limits limits, String file, String name, Layout out) {
        return new Variant(inGroups(limits), "image/" + file + ".cl", "image_" + name).types(out.type(), out.type());
    }

    /** These kernels have only the GPU shape, on any device. */
    private static Limits inGroups(Limits limits) {
        return new Limits(true, limits.computeUnits(), limits.maxGroupSize(), limits.localBytes(), limits.fp64());
    }

    private static Range range(long width, Layout out, Limits limits) {
        int group = inGroups(limits).groupSize(GROUP);
        return new Range(2, Math.ceilDiv(width, group) * group, ImageShape.height(out), 1, group, 1, 1);
    }

    private static Argument strides(KernelTensor tensor) {
        long[] strides = new long[4];
        for (int axis = 0; axis < strides.length; axis++) {
            strides[axis] = tensor.broadcastStride(axis, strides.length);
        }
        return Argument.Value.ofLongs(strides);
    }
}
