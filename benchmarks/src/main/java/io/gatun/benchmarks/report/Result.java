package io.gatun.benchmarks.report;

import io.gatun.benchmarks.work.Baseline;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * One measured row.
 *
 * @param baselineMillis the time that each baseline takes for the row's bytes; at least one is a copy
 * @param peerMillis the time of each peer that can do the row's work, by the peer's name
 */
public record Result(
        String row, double millis, long bytes, Map<Baseline, Double> baselineMillis, Map<String, Double> peerMillis) {
    public Result withPeers(Map<String, Double> times) {
        return new Result(row, millis, bytes, baselineMillis, times);
    }

    Map.Entry<Baseline, Double> fastestCopy() {
        return baselineMillis.entrySet().stream()
                .filter(entry -> entry.getKey() != Baseline.READ)
                .min(Map.Entry.comparingByValue())
                .orElseThrow();
    }

    double shareOfCopy() {
        return fastestCopy().getValue() / millis;
    }

    OptionalDouble shareOfRead() {
        return overOwn(baselineMillis.get(Baseline.READ));
    }

    /** What bounds the row: a bare read where one was timed, and otherwise the fastest copy. */
    Baseline limit() {
        return baselineMillis.containsKey(Baseline.READ)
                ? Baseline.READ
                : fastestCopy().getKey();
    }

    double shareOfLimit() {
        return shareOfRead().orElse(shareOfCopy());
    }

    double gigabytesPerSecond() {
        return bytes / millis / 1e6;
    }

    /** The peer's time over Gatun's, so above 1 where Gatun is faster. */
    OptionalDouble ratio(String peer) {
        return overOwn(peerMillis.get(peer));
    }

    /** The fastest of {@code peers} on this row. */
    Optional<String> strongest(List<String> peers) {
        return peers.stream()
                .filter(peerMillis::containsKey)
                .min(Comparator.comparingDouble(peer -> ratio(peer).orElseThrow()));
    }

    OptionalDouble ratioToStrongest(List<String> peers) {
        return strongest(peers).map(this::ratio).orElse(OptionalDouble.empty());
    }

    private OptionalDouble overOwn(@Nullable Double time) {
        return time == null ? OptionalDouble.empty() : OptionalDouble.of(time / millis);
    }
}
