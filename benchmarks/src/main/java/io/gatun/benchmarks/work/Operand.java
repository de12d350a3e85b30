package io.gatun.benchmarks.work;

import io.gatun.DType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The type and shape of a dense input or output. */
public record Operand(DType dtype, List<Long> sizes) {
    public static Operand of(DType dtype, long... shape) {
        return new Operand(dtype, Arrays.stream(shape).boxed().toList());
    }

    public static Operand f32(long... shape) {
        return of(DType.F32, shape);
    }

    public long[] shape() {
        return sizes.stream().mapToLong(Long::longValue).toArray();
    }

    public long size(int axis) {
        return sizes.get(axis);
    }

    public int rank() {
        return sizes.size();
    }

    public long count() {
        return count(0, rank());
    }

    /** The product of the sizes of the axes {@code from} up to but not including {@code to}. */
    public long count(int from, int to) {
        return sizes.subList(from, to).stream().reduce(1L, Math::multiplyExact);
    }

    public long bytes() {
        return count() * dtype.byteSize();
    }

    /** The shape as in {@code 8x768}. */
    public String dimensions() {
        return sizes.stream().map(String::valueOf).collect(Collectors.joining("x"));
    }
}
