package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.internal.op.elementwise.ConvertPlanner;
import io.gatun.internal.op.elementwise.HypotPlanner;
import io.gatun.internal.op.reduce.PoolPlanner;
import io.gatun.internal.op.reduce.Reduction.Kind;
import io.gatun.internal.op.resize.ArgmaxPlanner;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.Launch;
import io.gatun.internal.plan.Layout;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The built-in device has only the variants in each family's {@code cpu_variants.txt}. */
class CpuVariantsTest {
    /** A check against plain Java, and the jobs that it runs. */
    private record Case(Consumer<Context> check, List<Job> jobs) {}

    /** Shapes, each with its axes: rows and columns, whole and split; short rows; nested vectors, whole and split. */
    private static final long[][][] REDUCTIONS = {
        {{13, 43}, {1}},
        {{140_001}, {0}},
        {{5, 19}, {0}},
        {{20_000, 9}, {0}},
        {{19, 2}, {1}},
        {{19, 3}, {1}},
        {{19, 4}, {1}},
        {{3, 2, 11, 2, 3}, {1, 3}},
        {{30, 2, 29, 2, 28}, {0, 2, 4}},
    };

    private static final long[][] POOLS = {{3, 9, 19}, {9, 5, 3}, {1, 20_000, 9}, {1, 1, 140_001}};

    @Test
    void plannersAskOnlyForListedVariants() throws IOException {
        Set<String> listed = listed();
        Random random = new Random(1);
        for (Job job : Job.random(1, 20_000)) {
            for (String variant : variants(job, random.nextInt(1, 257))) {
                assertTrue(listed.contains(variant), () -> job + " asks for " + variant);
            }
        }
    }

    @Test
    void theCasesReachEveryListedVariantAndNoOther() throws IOException {
        Set<String> reached = new TreeSet<>();
        cases().forEach(each -> each.jobs.forEach(job -> reached.addAll(variants(job, 2))));
        Set<String> listed = listed();
        assertEquals("", without(reached, listed), "variants to add to the lists");
        assertEquals("", without(listed, reached), "listed variants that no case reaches");
    }

    @Test
    void everyListedVariantAgreesWithPlainJava() throws IOException {
        theCasesReachEveryListedVariantAndNoOther();
        cases().forEach(each -> each.check.accept(KernelShape.BUILT_IN.context()));
    }

    private static List<Case> cases() {
        List<Case> cases = new ArrayList<>();
        for (DType type : Checks.FLOATS_AND_U8) {
            Layout x = Layout.dense(type, 4096);
            for (DType to : Checks.FLOATS_AND_U8) {
                cases.add(new Case(
                        context -> ElementwiseTest.checkConvert(context, type, to),
                        List.of(Job.of(new ConvertPlanner(to), x))));
            }
            for (long[][] reduction : REDUCTIONS) {
                cases.add(reduction(type, reduction[0], ReductionCase.axes(reduction[1])));
            }
            cases.add(resize(type, Resize.linear(9, 40)));
            cases.add(resize(type, Resize.cubic(9, 40)));
            cases.add(resize(type, Resize.cubic(3, 1).antialias()));
            cases.add(resize(type, Resize.linear(2, 1).antialias()));
        }
        for (DType type : Checks.FLOATS) {
            Layout x = Layout.dense(type, 70_000);
            cases.add(new Case(
                    context -> ElementwiseTest.randomHypot(context, type, 0),
                    List.of(Job.of(HypotPlanner.INSTANCE, x, x))));
            for (Resize resize : List.of(Resize.linear(9, 40), Resize.cubic(9, 40))) {
                cases.add(new Case(
                        context -> ResizeArgmaxTest.check(context, type, resize),
                        List.of(Job.of(
                                new ArgmaxPlanner(resize.planner, DType.I32, null), Layout.dense(type, 2, 5, 7, 19)))));
            }
            for (Search search : type == DType.F64
                    ? List.<Search>of()
                    : List.of(Search.dot(5), Search.cosine(5), Search.euclidean(5))) {
                for (int queries : new int[] {3, 19}) {
                    cases.add(new Case(
                            context -> SearchTest.check(context, type, search, 99, 43, queries, 1),
                            List.of(Job.search(
                                    search, Layout.dense(type, 99, 43), Layout.dense(DType.F32, queries, 43)))));
                }
            }
            for (long[] shape : POOLS) {
                cases.add(pool(type, List.of(DType.U8, DType.I32, DType.I64).get(cases.size() % 3), shape));
            }
        }
        cases.add(resize(DType.U8, Resize.to(Resize.Method.PILLOW_BICUBIC, 9, 40)));
        cases.add(resize(DType.U8, Resize.to(Resize.Method.OPENCV_LINEAR, 9, 40)));
        Layout picture = Layout.dense(DType.U8, 9, 9, 3);
        cases.add(new Case(
                context -> RegionTest.checkWarps(context, 0),
                List.of(Job.of(
                        Preprocess.stretch(4, 4).plannerOf(List.of(Region.affine(1, 0, 0, 0, 1, 0))), picture))));
        for (DType type : List.of(DType.F16, DType.F32, DType.U8)) {
            cases.add(new Case(
                    context -> StagesTest.checkFloats(context, type, 0),
                    List.of(Job.of(
                            Preprocess.stretch(4, 4)
                                    .inFloats(Preprocess.FloatFilter.BILINEAR)
                                    .dtype(type)
                                    .planner,
                            picture))));
        }
        return cases;
    }

    private static Case reduction(DType type, long[] shape, int[] axes) {
        Layout x = Layout.dense(type, shape);
        List<Job> jobs = new ArrayList<>(List.of(Job.reduce(Kind.MEAN, x, axes)));
        List<long[]> scales = type == DType.U8 ? List.of() : List.of(shape, new long[0]);
        if (type != DType.U8) {
            jobs.addAll(List.of(Job.reduce(Kind.LENGTH, x, axes), Job.reduce(Kind.NORMALIZE, x, axes)));
        }
        scales.forEach(scale -> jobs.add(Job.of(Normalize.over(axes).planner, x, Layout.dense(type, scale))));
        Consumer<Context> check = context -> {
            Random random = new Random(1);
            for (boolean hostile : List.of(false, true)) {
                double[] values = ReductionPropertyTest.values(random, type, shape, axes, hostile);
                ReductionCase checks = ReductionCase.dense(context, type, shape, axes, values, "seed 1");
                checks.checkAll(random);
                scales.forEach(scale -> checks.checkNormalize(Normalize.over(axes), scale, false));
            }
        };
        return new Case(check, jobs);
    }

    private static Case pool(DType type, DType maskType, long[] shape) {
        Layout tokens = Layout.dense(type, shape);
        Layout mask = Layout.dense(maskType, shape[0], shape[1]);
        return new Case(
                context -> PoolTest.check(type, maskType, shape, 0, (t, s) -> Sample.dense(context, t, s)),
                List.of(
                        Job.of(new PoolPlanner(null), tokens, mask),
                        Job.of(new PoolPlanner(Normalize.over(-1).planner), tokens, mask)));
    }

    private static Case resize(DType type, Resize resize) {
        return new Case(
                context -> ResizePropertyTest.checkPlane(context, type, 7, 600, resize),
                List.of(Job.resize(resize, Layout.dense(type, 7, 600))));
    }

    /** Spells each as its line does, after the name of its folder. */
    private static List<String> variants(Job job, int threads) {
        return job.launches(Job.cpu(threads)).stream()
                .map(Launch::kernel)
                .map(kernel ->
                        kernel.file() + " " + kernel.name() + kernel.options().replace(" -D", " "))
                .toList();
    }

    private static Set<String> listed() throws IOException {
        Set<String> listed = new TreeSet<>();
        for (Path list : KernelFiles.endingIn("cpu_variants.txt")) {
            for (String line : Files.readAllLines(list)) {
                if (!line.isBlank() && !line.startsWith("#")) {
                    assertTrue(listed.add(list.getParent().getFileName() + "/" + line), "listed twice: " + line);
                }
            }
        }
        return listed;
    }

    private static String without(Set<String> lines, Set<String> others) {
        return lines.stream()
                .filter(line -> !others.contains(line))
                .map(line -> "\n" + line)
                .collect(Collectors.joining());
    }
}
