package io.gatun.benchmarks.measure;

import io.gatun.benchmarks.report.Result;
import io.gatun.benchmarks.work.Baseline;
import io.gatun.benchmarks.work.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Some work and its baselines. They are timed in turns, because a machine's speed drifts. */
final class Contest {
    /** The baselines, then the work unless it is itself a copy. */
    final List<Trial> trials = new ArrayList<>();

    private final String name;
    private final Work work;
    private final List<Baseline> baselines;

    Contest(String name, Work work, int skew) {
        Workbench bench = Workbench.shared();
        this.name = name;
        this.work = work;
        baselines = bench.baselines(work);
        baselines.forEach(baseline -> trials.add(Trial.of(bench, baseline, work.bytes())));
        if (!(work instanceof Work.Copy)) {
            trials.add(new Trial(bench, name, work, skew));
        }
    }

    /** Takes whole rounds, each with a time for every trial in order. */
    Result result(double[] millis) {
        Map<Baseline, Double> times = new EnumMap<>(Baseline.class);
        for (int i = 0; i < baselines.size(); i++) {
            times.put(
                    baselines.get(i),
                    baselines.get(i).millisFor(work.bytes(), Samples.median(millis, i, trials.size())));
        }
        double own = work instanceof Work.Copy
                ? Collections.min(times.values())
                : Samples.median(millis, baselines.size(), trials.size());
        return new Result(name, own, work.bytes(), times, Map.of());
    }
}
