package io.gatun.internal.op.preprocess;

import io.gatun.DType;
import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Rectangle;
import io.gatun.internal.op.elementwise.Elementwise;
import io.gatun.internal.op.resize.Pictures;
import io.gatun.internal.op.resize.Pictures.Axis;
import io.gatun.internal.op.resize.fixed.Input;
import io.gatun.internal.op.resize.fixed.Target;
import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Dim;
import io.gatun.internal.plan.KernelTensor;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Variant;
import java.util.List;
import java.util.Objects;

/** Plans the visible part of a cut in floats. Weights sum to 1, so it resizes the levels and then normalises the smaller result. */
record FloatLaunches(PreprocessPlanner recipe, Limits limits, Plan.Builder plan) {
    void add(Source source, Input picture, Cut cut, int outIndex, Layout out, Target target) {
        picture.requireHolds(Rectangle.at(
                0, 0, (int) picture.size().height(), (int) picture.size().width()));
        Input.Plane plane = picture.planes().getFirst();
        Pictures in = new Pictures(
                new Axis(1, 0),
                picture.channels(),
                new Axis(picture.size().height(), plane.row()),
                new Axis(picture.size().width(), plane.column()));
        KernelTensor levels = source.stage() != null
                ? source.stage()
                : new KernelTensor(
                        Layout.dense(DType.U8), List.of(new Argument.Operand(plane.operand(), plane.offset())));
        long rows = cut.rows().visible();
        long columns = cut.columns().visible();
        Layout planes =
                Layout.dense(DType.F32, in.channels().size(), rows, columns).withAlignment(false);
        Argument.Scratch resized = plan.scratch(planes.spanBytes());
        Objects.requireNonNull(recipe.floats())
                .addResize(levels, in, cut.rows(), cut.columns(), KernelTensor.scratch(resized, planes), limits, plan);

        Colouring colouring = recipe.colouring();
        List<Dim> dims = List.of(
                new Dim(rows, columns, target.rows().stride(), 0, 0),
                new Dim(columns, 1, target.columns().stride(), 0, 0));
        long corner = target.offset()
                + cut.rows().margin() * target.rows().stride()
                + cut.columns().margin() * target.columns().stride();
        for (int colour = 0; colour < Arrangement.COLOURS; colour++) {
            int reversed = Arrangement.COLOURS - 1 - colour;
            long from = Math.min(source.bgr() ? reversed : colour, in.channels().size() - 1) * rows * columns;
            long to = corner + (colouring.toBgr() ? reversed : colour) * target.channel();
            double deviation = colouring.std().get(colour);
            boolean asLevels = out.type() == DType.U8;
            new Elementwise(
                            new KernelTensor(planes, List.of(resized, Argument.Value.ofLongs(from))),
                            null,
                            new KernelTensor(out.withAlignment(false), List.of(new Argument.Operand(outIndex, to))))
                    .launch(
                            new Variant(limits, "elementwise/affine.cl", "elementwise_affine")
                                    .types(DType.F32, out.type()),
                            dims,
                            List.of(
                                    real(asLevels ? 1 : colouring.scale() / deviation),
                                    real(asLevels ? 0 : -colouring.mean().get(colour) / deviation)),
                            limits,
                            plan);
        }
    }

    private static Argument real(double value) {
        return Argument.Value.ofInt(Float.floatToIntBits((float) value));
    }
}
