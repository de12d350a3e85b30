package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.DType;
import io.gatun.internal.plan.KernelSpec;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import io.gatun.internal.plan.Step;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The reduction planner, without a device. */
class ReductionPlanTest {
    private static final Limits GPU = new Limits(true, 132, 1024, 48 << 10, true);
    private static final Limits CPU = new Limits(false, 2, 4096, 512 << 10, true);

    @Test
    void viewsAreReadInPlaceByOneLaunch() {
        Layout nhwc = Layout.dense(DType.F32, 8, 40, 50, 160);
        for (Limits limits : List.of(GPU, CPU)) {
            for (Layout view : List.of(nhwc, nhwc.slice(1, 3, 30).slice(2, 1, 49), nhwc.slice(3, 0, 131))) {
                Plan plan = plan(new NormalizePlanner(Normalize.over(1)), view.permute(0, 3, 1, 2), limits);
                assertEquals(1, plan.steps().size());
                assertEquals(List.of(), plan.scratchBytes());
            }
        }
    }

    @Test
    void adjacentAxesMergeAndFewLongVectorsAreSplit() {
        Planner spatial = new ReducePlanner(Reduction.Kind.MEAN, Axes.of(2, 3));
        assertEquals(List.of("reduce_tile"), names(plan(spatial, Layout.dense(DType.F32, 9, 100, 5, 6), GPU)));
        Layout few = Layout.dense(DType.F32, 1, 1, 3000, 3000);
        assertEquals(List.of("reduce_gpu", "reduce_merge"), names(plan(spatial, few, GPU)));
        assertEquals(
                List.of("reduce_rows_cpu", "reduce_merge", "elementwise"),
                names(plan(new NormalizePlanner(Normalize.over(2, 3)), few, CPU)));
    }

    @Test
    void aNewShapeSeldomNeedsANewBuild() {
        Random random = new Random(1);
        for (Limits limits : List.of(GPU, CPU)) {
            Set<KernelSpec> variants = new HashSet<>();
            for (int i = 0; i < 5000; i++) {
                Layout rows = Layout.dense(DType.F32, random.nextInt(1, 100_000), random.nextInt(5, 5000));
                launches(plan(new NormalizePlanner(Normalize.over(1)), rows, limits))
                        .forEach(step -> variants.add(step.kernel()));
            }
            assertTrue(variants.size() <= 8, variants::toString);
        }
    }

    @Test
    void groupsFitASmallDevice() {
        Limits small = new Limits(true, 4, 96, 4 << 10, false);
        for (long[][] path : ReductionPropertyTest.PATHS) {
            Planner planner = new NormalizePlanner(Normalize.over((int) path[1][0]));
            for (Step.Launch launch : launches(plan(planner, Layout.dense(DType.F32, path[0]), small))) {
                assertTrue(launch.range().groupX() <= 96, launch::toString);
            }
        }
    }

    private static Plan plan(Planner planner, Layout input, Limits limits) {
        Plan.Builder plan = new Plan.Builder();
        planner.plan(List.of(input), planner.result(List.of(input)), limits, plan);
        return plan.build();
    }

    private static List<Step.Launch> launches(Plan plan) {
        return plan.steps().stream().map(Step.Launch.class::cast).toList();
    }

    private static List<String> names(Plan plan) {
        return launches(plan).stream().map(launch -> launch.kernel().name()).toList();
    }
}
