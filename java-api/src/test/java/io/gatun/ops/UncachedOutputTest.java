package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.testing.KernelShape;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A CPU stores an output of 16 MiB or more past its caches, and must give the bits that it gives for smaller parts. */
class UncachedOutputTest {
    private static final int PLANES = 4;

    @ParameterizedTest
    @CsvSource({"BUILT_IN,F32,768", "BUILT_IN,F16,768", "BUILT_IN,F32,770", "CPU,F32,768"})
    void aLargeOutputEqualsItsParts(KernelShape shape, DType type, int width) {
        long rows = (17L << 20) / type.byteSize() / PLANES / width;
        float[] values = new float[(int) (PLANES * rows * width)];
        Random random = new Random(1);
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat(-1, 1);
        }
        List<UnaryOperator<Tensor>> operators = List.of(
                Ops::copy,
                x -> Ops.hypot(x, x),
                x -> Ops.normalize(x, Normalize.over(-1)),
                x -> Ops.resize(x.slice(2, 0, width / 2), Resize.linear((int) rows + 3, width)));
        try (Tensor floats = shape.context().tensor(values, PLANES, rows, width);
                Tensor x = Ops.convert(floats, type)) {
            for (UnaryOperator<Tensor> operator : operators) {
                try (Tensor whole = operator.apply(x)) {
                    for (int plane = 0; plane < PLANES; plane++) {
                        try (Tensor part = operator.apply(x.slice(0, plane, plane + 1))) {
                            assertArrayEquals(
                                    part.toFloatArray(),
                                    whole.slice(0, plane, plane + 1).toFloatArray());
                        }
                    }
                }
            }
        }
    }
}
