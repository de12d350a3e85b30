package io.gatun.internal.op.resize;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UsedRowsTest {
    @Test
    void rowsThatNoOutputNeedsAreLeftOut() {
        UsedRows used = new UsedRows(Taps.of(Sampling.of(Preset.LINEAR), ResizeAxis.ofSize("height", 2), 100, 2));
        assertArrayEquals(
                new int[] {24, 25, 74, 75},
                IntStream.range(0, used.count()).map(used::row).toArray());
    }
}
