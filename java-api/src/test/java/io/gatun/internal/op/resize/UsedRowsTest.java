package io.gatun.internal.op.resize;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.gatun.ops.Resize;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UsedRowsTest {
    @Test
    void rowsThatNoOutputNeedsAreLeftOut() {
        UsedRows used =
                new UsedRows(Taps.of(Sampling.of(Resize.Method.LINEAR), ResizeAxis.ofSize("height", 2), 100, 2));
        assertArrayEquals(
                new int[] {24, 25, 74, 75},
                IntStream.range(0, used.count()).map(used::row).toArray());
    }
}
