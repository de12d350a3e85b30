package io.gatun.ops;

import static io.gatun.internal.op.reduce.Reduction.Kind.LENGTH;
import static io.gatun.internal.op.reduce.Reduction.Kind.MEAN;
import static io.gatun.internal.op.reduce.Reduction.Kind.NORMALIZE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.DType;
import io.gatun.internal.op.elementwise.HypotPlanner;
import io.gatun.internal.op.reduce.PoolPlanner;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Planner;
import io.gatun.internal.plan.Struct;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** How plans in the CPU shape share out their work, without a device. */
class CpuSharingTest {
    /** The fields that say only which group computes an element, and so change no bits. */
    private static final Set<String> SHARING =
            Set.of("units", "units_per_row", "units_per_group", "tile_packs", "bands", "band_rows", "lists");

    @Test
    void theCountOfCoresChangesOnlyWhichGroupComputesAnElement() {
        for (Job job : Job.random(2, 3000)) {
            List<Object> expected = arithmetic(job, 1);
            for (int cores : new int[] {2, 3, 16, 256}) {
                assertEquals(expected, arithmetic(job, cores), () -> job + " on " + cores + " cores");
            }
        }
    }

    @Test
    void largeJobsTakeFewLaunchesAndFillSixteenCores() {
        Planner clip = Preprocess.clip().planner;
        assertFills(1, Job.of(HypotPlanner.INSTANCE, f32(32 << 20), f32(32 << 20)));
        assertFills(1, Job.reduce(LENGTH, f32(16 << 20, 3), 1));
        assertFills(1, Job.reduce(LENGTH, f32(65536, 768), 1));
        assertFills(1, Job.reduce(NORMALIZE, f32(65536, 768), 1));
        assertFills(1, Job.of(Normalize.over(1).planner, f32(8, 512, 38, 38), f32(1, 512, 1, 1)));
        assertFills(1, Job.reduce(NORMALIZE, f32(1, 512, 38, 38), 1));
        assertFills(2, Job.reduce(MEAN, f32(65536, 768), 0));
        assertFills(1, Job.reduce(MEAN, f32(64, 2048, 7, 7), 2, 3));
        assertFills(1, Job.resize(Resize.linear(128, 128), f32(4, 256, 64, 64)));
        assertFills(1, Job.resize(Resize.linear(487, 866), f32(4, 3, 720, 1280)));
        assertFills(2, Job.of(clip, Layout.dense(DType.U8, 1, 1080, 1920, 3)));
        assertFills(2, Job.of(clip, Layout.dense(DType.U8, 32, 1080, 1920, 3)));
        for (int cores : new int[] {2, 16}) {
            assertEquals(List.of(64L, 2L), groups(pool(64, 256, 768), cores));
            assertEquals(List.of(32L, 1L), groups(Job.reduce(MEAN, f32(1 << 24), 0), cores));
        }
    }

    @Test
    void tinyJobsTakeOneGroupALaunch() {
        for (int cores : new int[] {1, 2, 16, 256}) {
            assertEquals(List.of(1L), groups(Job.reduce(NORMALIZE, f32(1, 768), 1), cores));
            assertEquals(List.of(1L, 1L), groups(pool(1, 32, 384), cores));
        }
    }

    private static void assertFills(int launches, Job job) {
        assertEquals(launches, groups(job, 2).size(), job::toString);
        List<Long> groups = groups(job, 16);
        assertTrue(groups.stream().allMatch(count -> count >= 16), () -> job + " has the groups " + groups);
    }

    private static List<Object> arithmetic(Job job, int cores) {
        List<Object> all = new ArrayList<>();
        job.launches(Job.cpu(cores))
                .forEach(launch ->
                        all.addAll(List.of(launch.kernel(), launch.range().y())));
        for (Struct struct : job.plan(Job.cpu(cores)).structs()) {
            Map<String, Object> fields = new LinkedHashMap<>(struct.fields());
            fields.keySet().removeAll(SHARING);
            fields.replaceAll((_, value) -> comparable(value));
            all.add(fields);
        }
        return all;
    }

    private static Object comparable(Object value) {
        return switch (value) {
            case Struct struct -> struct.bytes();
            case List<?> list -> list.stream().map(CpuSharingTest::comparable).toList();
            default -> value;
        };
    }

    private static List<Long> groups(Job job, int cores) {
        return job.launches(Job.cpu(cores)).stream()
                .map(launch -> launch.range().x() * launch.range().y())
                .toList();
    }

    private static Job pool(long batch, long tokens, long width) {
        return Job.of(
                new PoolPlanner(Normalize.over(-1).planner),
                f32(batch, tokens, width),
                Layout.dense(DType.I64, batch, tokens));
    }

    private static Layout f32(long... shape) {
        return Layout.dense(DType.F32, shape);
    }
}
