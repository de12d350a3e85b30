package io.gatun.benchmarks.peers;

import io.gatun.benchmarks.latency.CBaseline;
import io.gatun.benchmarks.work.Row;
import java.util.Optional;
import java.util.OptionalDouble;

/** The latency row's very launch, from C. */
record RawLaunch(CBaseline baseline) implements Peer {
    @Override
    public String title() {
        return "C";
    }

    @Override
    public boolean isRival() {
        return false;
    }

    @Override
    public boolean offers(Row row) {
        return row == Row.LATENCY;
    }

    @Override
    public Optional<String> missing() {
        return baseline.missing();
    }

    @Override
    public OptionalDouble millis(Row row) {
        return OptionalDouble.of(baseline.launches(20_000).normalize().p50() / 1000);
    }
}
