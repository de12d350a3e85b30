package io.gatun.benchmarks.measure;

import io.gatun.Device;
import io.gatun.benchmarks.report.Result;
import io.gatun.benchmarks.work.SweepPoint;
import io.gatun.benchmarks.work.Work;
import java.util.Arrays;
import java.util.List;

/** Looks for cliffs: shapes, types and views that run far below the speed of a copy. */
public final class Sweep {
    private Sweep() {}

    /** The points whose labels contain one of {@code filters}, or all if there are none. */
    public static List<SweepPoint> points(Device device, List<String> filters) {
        List<SweepPoint> all = SweepPoint.all(device.isGpu() ? 512 << 20 : 128 << 20, device.supportsF64());
        for (String filter : filters) {
            if (all.stream().noneMatch(point -> point.label().contains(filter))) {
                throw new IllegalArgumentException(
                        "no point of the sweep has \"" + filter + "\" in its name; expected part of a name such as "
                                + all.getFirst().label());
            }
        }
        return all.stream()
                .filter(point -> filters.isEmpty() || filters.stream().anyMatch(point.label()::contains))
                .toList();
    }

    /** Calls the copy and the point in turns. */
    public static Result measure(SweepPoint point, boolean quick) {
        Workbench bench = Workbench.shared();
        List<Trial> pair = List.of(
                new Trial(
                        bench, "the copy kernel", Work.Copy.moving(point.work().bytes()), 0),
                new Trial(bench, point.label(), point.work(), point.skew()));
        double[] wall = new double[2 * (quick ? 3 : 11)];
        Runnable calls = () -> Arrays.setAll(wall, i -> Samples.millis(pair.get(i % 2)::call));
        double[] times = wall;
        if (bench.usesDeviceClock()) {
            times = DeviceClock.time(calls);
        } else {
            calls.run();
        }
        return Result.besideCopy(
                point.label(), point.work(), Samples.alternateMedian(times, 1), Samples.alternateMedian(times, 0));
    }
}
