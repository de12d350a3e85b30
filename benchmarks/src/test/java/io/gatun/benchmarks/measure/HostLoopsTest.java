package io.gatun.benchmarks.measure;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.gatun.DType;
import io.gatun.benchmarks.work.Baseline;
import io.gatun.benchmarks.work.RandomData;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HostLoopsTest {
    @ParameterizedTest
    @EnumSource(names = "KERNEL", mode = EnumSource.Mode.EXCLUDE)
    void coversEveryWordWhenTheThreadsSharesAreUneven(Baseline loop) {
        MemorySegment from = Arena.ofAuto().allocate(1009L * HostLoops.ALIGNMENT, HostLoops.ALIGNMENT);
        MemorySegment to = Arena.ofAuto().allocate(from.byteSize(), HostLoops.ALIGNMENT);
        RandomData.fill(from, DType.F32, 0);
        assertDoesNotThrow(() -> HostLoops.check(loop, from, to));
    }
}
