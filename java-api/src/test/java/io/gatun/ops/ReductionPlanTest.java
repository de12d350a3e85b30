package io.gatun.ops;

import static io.gatun.internal.op.reduce.Reduction.Kind.MEAN;
import static io.gatun.internal.op.reduce.Reduction.Kind.NORMALIZE;
import static io.gatun.ops.Job.GPU;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.DType;
import io.gatun.internal.op.reduce.Reduction;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.KernelSpec;
import io.gatun.internal.plan.Launch;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The reduction planner, without a device. */
class ReductionPlanTest {
    private static final Limits CPU = Job.cpu(2);

    @Test
    void viewsAreReadInPlaceByOneLaunch() {
        Layout nhwc = Layout.dense(DType.F32, 8, 40, 50, 160);
        for (Limits limits : List.of(GPU, CPU)) {
            for (Layout view : List.of(nhwc, nhwc.slice(1, 3, 30).slice(2, 1, 49), nhwc.slice(3, 0, 131))) {
                Plan plan = Job.reduce(NORMALIZE, view.permute(0, 3, 1, 2), 1)
                        .plan(limits)
                        .build();
                assertEquals(1, plan.steps().size());
                assertEquals(List.of(), plan.scratchBytes());
            }
        }
    }

    @Test
    void adjacentAxesMergeAndFewLongVectorsAreSplit() {
        assertEquals(List.of("reduce_tile"), names(Job.reduce(MEAN, Layout.dense(DType.F32, 9, 100, 5, 6), 2, 3), GPU));
        Layout few = Layout.dense(DType.F32, 1, 1, 3000, 3000);
        assertEquals(List.of("reduce_gpu", "reduce_merge_gpu"), names(Job.reduce(MEAN, few, 2, 3), GPU));
        assertEquals(
                List.of("reduce_rows_cpu", "reduce_merge_cpu", "elementwise_scale"),
                names(Job.reduce(NORMALIZE, few, 2, 3), CPU));
    }

    @Test
    void severalShortAxesTakeNoMoreScratchThanTheResult() {
        long[][][] windows = {
            {{10, 540, 2, 960, 2, 3}, {2, 4}},
            {{10, 3, 135, 8, 240, 8}, {3, 5}},
            {{8, 67, 16, 120, 16, 3}, {2, 4}},
            {{4, 56, 2, 56, 2, 64}, {2, 4}},
            {{50, 3, 50, 3, 50, 3}, {1, 3, 5}},
            {{2, 100_000, 3}, {0, 2}},
            {{5, 2, 5, 2}, {1, 3}},
        };
        for (long[][] window : windows) {
            for (DType type : Checks.FLOATS_AND_U8) {
                for (Reduction.Kind kind : type == DType.U8 ? List.of(MEAN) : List.of(Reduction.Kind.values())) {
                    Job job = Job.reduce(kind, Layout.dense(type, window[0]), ReductionCase.axes(window[1]));
                    for (Limits limits : List.of(GPU, CPU)) {
                        long scratch =
                                job.plan(limits).build().scratchBytes().stream().reduce(0L, Long::sum);
                        assertTrue(scratch <= job.out().spanBytes(), job + " takes " + scratch + " with " + limits);
                    }
                }
            }
        }
    }

    @Test
    void aNewShapeSeldomNeedsANewBuild() {
        Random random = new Random(1);
        for (Limits limits : List.of(GPU, CPU)) {
            Set<KernelSpec> variants = new HashSet<>();
            for (int i = 0; i < 5000; i++) {
                Layout rows = Layout.dense(DType.F32, random.nextInt(1, 100_000), random.nextInt(5, 5000));
                Job.reduce(NORMALIZE, rows, 1).launches(limits).forEach(step -> variants.add(step.kernel()));
            }
            assertTrue(variants.size() <= 8, variants::toString);
        }
    }

    @Test
    void groupsFitASmallDevice() {
        Limits small = new Limits(true, 4, 96, 4 << 10, false);
        for (long[][] path : ReductionPropertyTest.PATHS) {
            Job job = Job.reduce(NORMALIZE, Layout.dense(DType.F32, path[0]), ReductionCase.axes(path[1]));
            for (Launch launch : job.launches(small)) {
                assertTrue(launch.range().groupX() <= 96, launch::toString);
            }
        }
    }

    private static List<String> names(Job job, Limits limits) {
        return job.launches(limits).stream()
                .map(launch -> launch.kernel().name())
                .toList();
    }
}
