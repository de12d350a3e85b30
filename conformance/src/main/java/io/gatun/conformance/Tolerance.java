package io.gatun.conformance;

import io.gatun.DType;
import io.gatun.Tensor;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** How far a result may be from the expected one: a number of steps of its type, or a distance. Unused parts are 0. */
record Tolerance(long steps, double relative, double absolute) {
    private static final String NUMBER = "((?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?)";
    private static final Pattern SYNTAX = Pattern.compile("exact|ulp=(\\d+)|rtol=" + NUMBER + ", *atol=" + NUMBER);

    static Tolerance parse(String text) {
        Matcher match = SYNTAX.matcher(text);
        if (!match.matches()) {
            throw new IllegalArgumentException(
                    "the tolerance is '" + text + "'; expected exact, ulp=N or rtol=R,atol=A");
        }
        return match.group(2) != null
                ? new Tolerance(0, Double.parseDouble(match.group(2)), Double.parseDouble(match.group(3)))
                : new Tolerance(match.group(1) == null ? 0 : Long.parseLong(match.group(1)), 0, 0);
    }

    /** Describes how a result fails to match, if it does. */
    Optional<String> mismatch(Tensor actual, Tensor expected) {
        DType type = expected.dtype();
        if (actual.dtype() != type || !Arrays.equals(actual.shape(), expected.shape())) {
            return Optional.of("got " + actual.dtype() + " " + Arrays.toString(actual.shape()) + ", expected " + type
                    + " " + Arrays.toString(expected.shape()));
        }
        double[] got = values(actual);
        double[] want = values(expected);
        int[] wrong = IntStream.range(0, want.length)
                .filter(i -> !accepts(type, got[i], want[i]))
                .toArray();
        return Arrays.stream(wrong)
                .mapToObj(i -> wrong.length + " of " + want.length + " values differ; the first, at " + i + ", is "
                        + got[i] + ", expected " + want[i])
                .findFirst();
    }

    boolean accepts(DType type, double got, double want) {
        if (!Double.isFinite(got) || !Double.isFinite(want)) {
            return Double.compare(got, want) == 0;
        }
        long a = ordinal(type, got);
        long b = ordinal(type, want);
        long apart = Math.max(a, b) - Math.min(a, b);
        return Long.compareUnsigned(apart, steps) <= 0 || Math.abs(got - want) <= absolute + relative * Math.abs(want);
    }

    /** Numbers a type's finite values in order, with both zeros at 0. */
    private static long ordinal(DType type, double value) {
        double size = Math.abs(value);
        long ordinal = switch (type) {
            case F16 -> Float.floatToFloat16((float) size);
            case F32 -> Float.floatToIntBits((float) size);
            case F64 -> Double.doubleToLongBits(size);
            case U8, I32, I64 -> (long) size;
        };
        return value < 0 ? -ordinal : ordinal;
    }

    private static double[] values(Tensor tensor) {
        if (tensor.dtype() == DType.I64) {
            return Arrays.stream(tensor.toLongArray()).asDoubleStream().toArray();
        }
        if (tensor.dtype() != DType.U8) {
            return tensor.toDoubleArray();
        }
        byte[] bytes = tensor.toByteArray();
        return IntStream.range(0, bytes.length)
                .mapToDouble(i -> Byte.toUnsignedInt(bytes[i]))
                .toArray();
    }
}
