package io.gatun.ops;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Grid;
import io.gatun.Tensor;
import io.gatun.internal.plan.Checks;
import io.gatun.testing.Contexts;
import io.gatun.testing.Launches;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;

/** Runs every kernel on inputs small enough for a simulator, and prints the device and the kernels' names. */
public final class EveryKernelProgram {
    private static final long[][][] REDUCTIONS = {
        {{300, 3}, {1}},
        {{70, 20}, {1}},
        {{11, 6, 3}, {1}},
        {{3, 264}, {1}},
        {{2, 301}, {1}},
        {{2, 19, 72}, {1}},
        {{2, 37, 35}, {1}},
        {{3000, 3}, {0}},
        {{700, 64}, {0}},
        {{4, 3, 70}, {0, 2}},
        {{2, 2, 9, 3, 3}, {1, 3}},
    };

    private EveryKernelProgram() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments[0].equals("planted")) {
            plantFaults();
            return;
        }
        var events = Launches.record(() -> {
            try (Context context = Contexts.openWith("gatun.shape", arguments[0], "gatun.profile", "true")) {
                System.out.println(context.device());
                reductions(context);
                elementwise(context);
                resizes(context);
                for (int seed = 0; seed < 2; seed++) {
                    PoolTest.check(context, DType.F32, DType.I64, new long[] {3, 40, 12 + seed}, seed);
                }
                SearchTest.check(context, DType.F32, Search.dot(3), 300, 36, 1, 1);
                SearchTest.check(context, DType.F16, Search.cosine(40), 150, 11, 5, 2);
                SearchTest.check(context, DType.F32, Search.cosine(4), 150, 21, 13, 3);
                ResizeArgmaxTest.check(context, DType.F32, Resize.linear(17, 23));
                ResizeArgmaxTest.check(context, DType.F32, Resize.cubic(9, 11));
                RegionTest.checkBoxes(context, 1);
                RegionTest.checkWarps(context, 1);
                StagesTest.checkFloats(context, DType.F32, 1);
                ImageTest.check(context, DType.F32, 5);
            }
        });
        System.out.println(new TreeSet<>(Launches.values(events, "kernel")));
    }

    private static void plantFaults() {
        try (Context context = Context.open()) {
            Tensor x = context.allocate(DType.F32, 32);
            context.kernel("kernel void overrun(global float *p) { p[get_global_id(0) + 1] = 1; }", "overrun")
                    .launch(Grid.of(32), x);
            context.kernel("kernel void race(global float *p) { p[0] = get_global_id(0); }", "race")
                    .launch(Grid.of(32), x);
        }
    }

    private static void reductions(Context context) {
        Random random = new Random(1);
        for (int i = 0; i < REDUCTIONS.length; i++) {
            long[] shape = REDUCTIONS[i][0];
            int[] axes = ReductionCase.axes(REDUCTIONS[i][1]);
            for (DType type : i == 3 ? Checks.FLOATS : List.of(DType.F32)) {
                double[] values = ReductionPropertyTest.values(random, type, shape, axes, i % 3 != 2);
                ReductionCase checks = ReductionCase.dense(context, type, shape, axes, values, "case " + i);
                checks.checkMean(false);
                checks.checkLength(false);
                checks.checkNormalize(Normalize.over(axes), shape, true);
            }
        }
        long[] longRow = {140_001};
        double[] values = Numbers.random(random, DType.F32, longRow[0]);
        ReductionCase.dense(context, DType.F32, longRow, new int[] {0}, values, "long row")
                .checkLength(false);
    }

    private static void elementwise(Context context) {
        for (long[] shape : new long[][] {{4, 64}, {40, 3}, {5, 301}}) {
            Tensor x = context.allocate(DType.F32, shape);
            Ops.hypotInto(x, context.allocate(DType.F32, shape[1]), x);
            Ops.copy(Ops.convert(x, DType.F16).permute(1, 0));
            Ops.convert(x, DType.U8);
        }
    }

    private static void resizes(Context context) {
        Random random = new Random(2);
        Tensor planes = Sample.dense(context, DType.F32, 2, 21, 67)
                .fill(Numbers.random(random, DType.F32, 2 * 21 * 67))
                .tensor();
        for (Resize resize : List.of(
                Resize.linear(42, 136),
                Resize.linear(13, 41),
                Resize.linear(15, 48),
                Resize.nearest(5, 90),
                Resize.cubic(30, 50),
                Resize.cubic(4, 9).antialias(),
                Resize.cubic(1, 2).antialias())) {
            Ops.resize(planes, resize);
            Ops.resize(Ops.copy(planes.permute(1, 2, 0)), resize.channelsLast());
        }
        Ops.resize(context.allocate(DType.F32, 24, 300), Resize.cubic(3, 40).antialias());
        Ops.resize(context.allocate(DType.F32, 3000, 1), Resize.linear(1, 1).antialias());
        Ops.resize(context.allocate(DType.F32, 11, 601), Resize.linear(9, 1).antialias());
        List<Tensor> pictures = new ArrayList<>();
        for (int i = 0; i < 35; i++) {
            pictures.add(context.allocate(DType.U8, 5 + i % 7, 19 - i % 5, i % 3 == 0 ? 4 : 3));
        }
        Ops.preprocess(pictures, Preprocess.centerCrop(4, 3, 3));
        Ops.preprocess(context.allocate(DType.U8, 2, 45, 77, 3), Preprocess.letterbox(16, 20));
        Ops.preprocess(pictures.subList(0, 3), Preprocess.yolo(8, 12).patches(2, 2, 2));
        Tensor frame = context.allocate(DType.U8, 15, 22);
        Ops.preprocess(frame, Preprocess.yolo(8, 8).from(Yuv.nv12()));
        Ops.preprocess(frame, Preprocess.centerCrop(6, 5, 9).from(Yuv.i420()));
        Ops.resize(pictures.get(1), Resize.to(Resize.Method.PILLOW_LANCZOS, 11, 7));
        Ops.resize(
                context.allocate(DType.U8, 2, 18, 301),
                Resize.to(Resize.Method.PILLOW_BICUBIC, 5, 33).channelsFirst());
    }
}
