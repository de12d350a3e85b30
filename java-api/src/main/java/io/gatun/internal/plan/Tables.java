package io.gatun.internal.plan;

import java.nio.ByteBuffer;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/** Adds to a plan a table whose entries are a function of their index. */
public final class Tables {
    private Tables() {}

    public static Argument ints(Plan.Builder plan, int count, IntUnaryOperator entry) {
        ByteBuffer bytes = Argument.Value.allocate(count * Integer.BYTES);
        for (int i = 0; i < count; i++) {
            bytes.putInt(i * Integer.BYTES, entry.applyAsInt(i));
        }
        return plan.table(bytes);
    }

    public static Argument longs(Plan.Builder plan, int count, IntToLongFunction entry) {
        ByteBuffer bytes = Argument.Value.allocate(count * Long.BYTES);
        for (int i = 0; i < count; i++) {
            bytes.putLong(i * Long.BYTES, entry.applyAsLong(i));
        }
        return plan.table(bytes);
    }

    public static Argument reals(Plan.Builder plan, boolean isDouble, int count, IntToDoubleFunction entry) {
        return words(plan, isDouble, count, i -> bitsOf(entry.applyAsDouble(i), isDouble));
    }

    /** Entries of the size of a {@code real}. */
    public static Argument words(Plan.Builder plan, boolean isDouble, int count, IntToLongFunction entry) {
        return isDouble ? longs(plan, count, entry) : ints(plan, count, i -> (int) entry.applyAsLong(i));
    }

    public static long bitsOf(double real, boolean isDouble) {
        return isDouble ? Double.doubleToRawLongBits(real) : Float.floatToRawIntBits((float) real);
    }
}
