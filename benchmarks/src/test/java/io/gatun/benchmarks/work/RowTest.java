package io.gatun.benchmarks.work;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowTest {
    @Test
    void elevenRowsAreAveragedWithoutPreprocess() {
        List<Row> averaged =
                Arrays.stream(Row.values()).filter(Row::isMemoryBound).toList();
        assertEquals(11, averaged.size());
        assertEquals(List.of(Row.HYPOT, Row.POOL), List.of(averaged.getFirst(), averaged.getLast()));
        assertEquals(Row.NORMALIZE_ROWS_F16, Row.named("normalize-rows-f16"));
    }

    @Test
    void compulsoryBytesCountEachOperandOnce() {
        assertEquals(3L * 262144 * 768 * 4, Row.HYPOT.work(true).bytes());
        assertEquals(2L * 65536 * 768 * 2, Row.NORMALIZE_ROWS_F16.work(false).bytes());
        assertEquals(
                (2L * 8 * 512 * 38 * 38 + 512) * 4,
                Row.NORMALIZE_CHANNELS.work(false).bytes());
        assertEquals(
                1080 * 1096 * 3 + 3 * 224 * 224 * 4, Row.PREPROCESS.work(false).bytes());
        assertEquals(
                360 * 1920 * 3 + 3 * 640 * 640 * 4, Row.LETTERBOX.work(false).bytes());
    }

    @Test
    void everyRowFitsAndRotatesThroughMoreThanACache() {
        for (boolean gpu : new boolean[] {false, true}) {
            for (Row row : Row.values()) {
                Work work = row.work(gpu);
                for (Work timed : List.of(work, Work.Copy.moving(work.bytes()))) {
                    long cycle = new Slots(timed, gpu, 0).count() * timed.bytes();
                    assertTrue(row == Row.LATENCY || cycle >= 128 << 20, timed + " cycles through " + cycle);
                }
            }
        }
    }

    @Test
    void rowsThatOnlyReadAreAlsoComparedWithReading() {
        assertEquals(
                List.of(
                        Row.LENGTH_ROWS,
                        Row.MEAN_COLUMNS,
                        Row.MEAN_SPATIAL,
                        Row.POOL,
                        Row.SEARCH,
                        Row.SEARCH_F16,
                        Row.SEARCH_8,
                        Row.SEARCH_64,
                        Row.SEARCH_256),
                Arrays.stream(Row.values())
                        .filter(row -> Baseline.of(row.work(false)).contains(Baseline.READ))
                        .toList());
    }

    @Test
    void aBaselinesTimeIsScaledToTheRowsBytes() {
        long piece = Work.Copy.PIECE * Float.BYTES;
        assertEquals(3, Baseline.MEMCPY.millisFor(3 * piece, 4));
        assertEquals(4, Baseline.READ.millisFor(3 * piece, 4));
    }

    @Test
    void sweepPointsHaveDistinctNamesAndEqualBytes() {
        List<SweepPoint> points = SweepPoint.all(512 << 20, true);
        assertEquals(
                points.size(), points.stream().map(SweepPoint::label).distinct().count());
        for (SweepPoint point : points) {
            assertTrue(Math.abs(point.work().bytes() - (512 << 20)) <= 16 << 20, point.label());
            assertTrue(new Slots(point.work(), true, point.skew()).count() > 0, point.label());
        }
    }
}
