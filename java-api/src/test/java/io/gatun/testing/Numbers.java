package io.gatun.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import io.gatun.DType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.random.RandomGenerator;

/** Elements of any type as doubles, and their comparison. */
public final class Numbers {
    private Numbers() {}

    public static double get(MemorySegment memory, DType type, long index) {
        long at = index * type.byteSize();
        return switch (type) {
            case F16 -> Float.float16ToFloat(memory.get(ValueLayout.JAVA_SHORT_UNALIGNED, at));
            case F32 -> memory.get(ValueLayout.JAVA_FLOAT_UNALIGNED, at);
            case F64 -> memory.get(ValueLayout.JAVA_DOUBLE_UNALIGNED, at);
            case U8 -> Byte.toUnsignedInt(memory.get(ValueLayout.JAVA_BYTE, at));
            case I32 -> memory.get(ValueLayout.JAVA_INT_UNALIGNED, at);
            case I64 -> (double) memory.get(ValueLayout.JAVA_LONG_UNALIGNED, at);
        };
    }

    public static void set(MemorySegment memory, DType type, long index, double value) {
        long at = index * type.byteSize();
        switch (type) {
            case F16 -> memory.set(ValueLayout.JAVA_SHORT_UNALIGNED, at, Float.floatToFloat16((float) value));
            case F32 -> memory.set(ValueLayout.JAVA_FLOAT_UNALIGNED, at, (float) value);
            case F64 -> memory.set(ValueLayout.JAVA_DOUBLE_UNALIGNED, at, value);
            case U8 -> memory.set(ValueLayout.JAVA_BYTE, at, (byte) (int) value);
            case I32 -> memory.set(ValueLayout.JAVA_INT_UNALIGNED, at, (int) value);
            case I64 -> memory.set(ValueLayout.JAVA_LONG_UNALIGNED, at, (long) value);
        }
    }

    /** The nearest value of the type, ties to even; saturated for U8. */
    public static double round(DType type, double value) {
        return switch (type) {
            case F16 -> {
                double step = ulp(type, value);
                double rounded = Double.isFinite(value) ? Math.rint(value / step) * step : value;
                yield Math.abs(rounded) > max(type) ? rounded * Double.POSITIVE_INFINITY : rounded;
            }
            case F32 -> (float) value;
            case F64 -> value;
            case U8 -> Double.isNaN(value) ? 0 : Math.clamp(Math.rint(value), 0, 255);
            case I32, I64 -> Math.rint(value);
        };
    }

    /** The distance between neighbouring values of the type, at {@code value}. */
    public static double ulp(DType type, double value) {
        return switch (type) {
            case F16 -> Math.scalb(1.0, Math.max(Math.getExponent(value), -14) - 10);
            case F32 -> Math.scalb(1.0, Math.max(Math.getExponent(value), -126) - 23);
            case F64 -> Math.ulp(value);
            case U8, I32, I64 -> 1;
        };
    }

    public static double max(DType type) {
        return switch (type) {
            case F16 -> 65504;
            case F32 -> Float.MAX_VALUE;
            case F64 -> Double.MAX_VALUE;
            case U8 -> 255;
            case I32 -> Integer.MAX_VALUE;
            case I64 -> (double) Long.MAX_VALUE;
        };
    }

    /** Values that the type holds exactly: normally distributed floats, or uniform bytes. */
    public static double[] random(RandomGenerator random, DType type, long count) {
        double[] values = new double[Math.toIntExact(count)];
        for (int i = 0; i < values.length; i++) {
            values[i] = type == DType.U8 ? random.nextInt(256) : round(type, random.nextGaussian());
        }
        return values;
    }

    public static long count(long... shape) {
        long count = 1;
        for (long size : shape) {
            count *= size;
        }
        return count;
    }

    /** Asserts that each value is within {@code ulps} of the exact one, and that NaNs and infinities match. */
    public static void assertWithinUlps(double[] exact, double[] actual, DType type, double ulps, String message) {
        assertEquals(exact.length, actual.length, message);
        for (int i = 0; i < exact.length; i++) {
            assertClose(exact[i], actual[i], type, ulps * ulp(type, exact[i]), message, i);
        }
    }

    public static void assertClose(double exact, double actual, DType type, double bound, String message, int index) {
        double rounded = round(type, exact);
        boolean close =
                Double.isFinite(rounded) ? Math.abs(actual - exact) <= bound : Double.compare(rounded, actual) == 0;
        if (!close) {
            fail(message + ": element " + index + " is " + actual + "; expected " + exact + " within " + bound);
        }
    }
}
