package io.gatun.ops;

import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Plan;
import java.nio.ByteBuffer;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/** Adds to a plan a table whose entries are a function of their index. */
final class Tables {
    private Tables() {}

    static Argument ints(Plan.Builder plan, int count, IntUnaryOperator entry) {
        ByteBuffer bytes = Argument.Value.allocate(count * Integer.BYTES);
        for (int i = 0; i < count; i++) {
            bytes.putInt(i * Integer.BYTES, entry.applyAsInt(i));
        }
        return plan.table(bytes);
    }

    static Argument longs(Plan.Builder plan, int count, IntToLongFunction entry) {
        ByteBuffer bytes = Argument.Value.allocate(count * Long.BYTES);
        for (int i = 0; i < count; i++) {
            bytes.putLong(i * Long.BYTES, entry.applyAsLong(i));
        }
        return plan.table(bytes);
    }

    static Argument reals(Plan.Builder plan, boolean isDouble, int count, IntToDoubleFunction entry) {
        return isDouble
                ? longs(plan, count, i -> Double.doubleToRawLongBits(entry.applyAsDouble(i)))
                : ints(plan, count, i -> Float.floatToRawIntBits((float) entry.applyAsDouble(i)));
    }
}
