package io.gatun.benchmarks.report;

import io.gatun.benchmarks.work.Work;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * One measured row.
 *
 * @param peerMillis the time of each peer that can do the row's work, by the peer's name
 */
public record Result(String row, double millis, long bytes, double shareOfCopy, Map<String, Double> peerMillis) {
    /** Compares rates, since the copy's size is rounded up to whole pieces. */
    public static Result besideCopy(String row, Work work, double millis, double copyMillis) {
        double copyRate = Work.Copy.moving(work.bytes()).bytes() / copyMillis;
        return new Result(row, millis, work.bytes(), work.bytes() / millis / copyRate, Map.of());
    }

    public Result withPeers(Map<String, Double> times) {
        return new Result(row, millis, bytes, shareOfCopy, times);
    }

    double gigabytesPerSecond() {
        return bytes / millis / 1e6;
    }

    /** The peer's time over Gatun's, so above 1 where Gatun is faster. */
    OptionalDouble ratio(String peer) {
        Double time = peerMillis.get(peer);
        return time == null ? OptionalDouble.empty() : OptionalDouble.of(time / millis);
    }
}
