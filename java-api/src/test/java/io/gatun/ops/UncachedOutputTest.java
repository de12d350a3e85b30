package io.gatun.ops;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Access;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.testing.KernelShape;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A CPU stores an output of 16 MiB or more past its caches, and must give the bits that it gives for smaller parts. */
class UncachedOutputTest {
    private static final int PLANES = 4;

    @ParameterizedTest
    @CsvSource({
        "BUILT_IN,F32,768",
        "BUILT_IN,F16,768",
        "BUILT_IN,F32,771",
        "BUILT_IN,F16,1101",
        "BUILT_IN,F64,771",
        "CPU,F32,771"
    })
    void aLargeOutputEqualsItsParts(KernelShape shape, DType type, int width) {
        long rows = (17L << 20) / type.byteSize() / PLANES / width / 10 * 10;
        try (Tensor x = random(shape, type, rows, width)) {
            check(x, Ops::copy);
            check(x, part -> Ops.hypot(part, part));
            check(x, part -> Ops.normalize(part, Normalize.over(-1)));
            check(x.reshape(PLANES, rows / 10, 10, width), part -> Ops.normalize(part, Normalize.over(2)));
            check(x, part -> Ops.resize(part.slice(2, 0, width / 2), Resize.linear((int) rows + 3, width)));
        }
    }

    @ParameterizedTest
    @CsvSource({"BUILT_IN,F32,768", "BUILT_IN,F16,771", "CPU,F32,771"})
    void manyShortVectorsEqualTheirParts(KernelShape shape, DType type, int width) {
        long rows = (17L << 20) / type.byteSize() / PLANES / width;
        try (Tensor x = random(shape, type, 2 * rows, width)) {
            check(x.reshape(PLANES, rows * width, 2), part -> Ops.length(part, Axes.of(2)));
            check(x.reshape(PLANES, rows, 2, width), part -> Ops.mean(part, Axes.of(2)));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"F32", "F16"})
    void longVectorsInSeveralTilesEqualTheirParts(DType type) {
        long rows = (17L << 20) / type.byteSize() / PLANES / 4 / 1447;
        try (Tensor x = random(KernelShape.BUILT_IN, type, 4 * rows, 1447)) {
            Tensor maps = x.reshape(PLANES, 4, rows, 1447);
            Tensor scale = maps.slice(0, 0, 1).slice(1, 0, 1).slice(3, 0, 1);
            check(maps, part -> Ops.normalize(part, scale, Normalize.over(2)));
        }
    }

    @Test
    void aLargeResizeOfBytesEqualsItsParts() {
        try (Tensor x = random(KernelShape.BUILT_IN, DType.U8, 300, 400)) {
            check(x, part -> Ops.resize(part, Resize.linear(2000, 2101)));
        }
    }

    private static Tensor random(KernelShape shape, DType type, long rows, int width) {
        float[] values = new float[(int) (PLANES * rows * width)];
        Random random = new Random(1);
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat(-100, 200);
        }
        try (Tensor floats = shape.context().tensor(values, PLANES, rows, width)) {
            return Ops.convert(floats, type);
        }
    }

    private static void check(Tensor x, UnaryOperator<Tensor> operator) {
        try (Tensor whole = operator.apply(x)) {
            assertTrue(whole.elementCount() * whole.dtype().byteSize() >= 16 << 20, whole::toString);
            for (int plane = 0; plane < PLANES; plane++) {
                try (Tensor part = operator.apply(x.slice(0, plane, plane + 1));
                        Mapping expected = part.map(Access.READ);
                        Mapping actual = whole.slice(0, plane, plane + 1).map(Access.READ)) {
                    assertEquals(-1, expected.segment().mismatch(actual.segment()));
                }
            }
        }
    }
}
