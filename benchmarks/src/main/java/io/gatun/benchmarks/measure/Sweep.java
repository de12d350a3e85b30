package io.gatun.benchmarks.measure;

import io.gatun.Device;
import io.gatun.benchmarks.report.Result;
import io.gatun.benchmarks.work.SweepPoint;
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

    /** Calls the baselines and the point in turns. */
    public static Result measure(SweepPoint point, boolean quick) {
        Contest contest = new Contest(point.label(), point.work(), point.skew());
        int turns = contest.trials.size();
        double[] wall = new double[turns * (quick ? 3 : 11)];
        Runnable calls = () -> Arrays.setAll(wall, i -> Samples.millis(contest.trials.get(i % turns)::call));
        double[] times = wall;
        if (Workbench.shared().usesDeviceClock()) {
            times = DeviceClock.time(calls);
        } else {
            calls.run();
        }
        return contest.result(times);
    }
}
