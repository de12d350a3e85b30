package io.gatun.ops;

import io.gatun.internal.plan.Argument;
import io.gatun.internal.plan.Layout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Writes a kernel's {@code Geometry} parameter, field by field. Every field is an {@code Index}, so nothing is padded. */
final class Struct {
    private static final int MAX_FIELDS = 80;

    private final long[] fields = new long[MAX_FIELDS];
    private int count;

    Struct longs(long... values) {
        System.arraycopy(values, 0, fields, count, values.length);
        count += values.length;
        return this;
    }

    Struct streams(Dim dim) {
        return longs(dim.in(), dim.out(), dim.aux(), dim.slot());
    }

    Struct axis(PackedAxis axis) {
        longs(axis.packs(), axis.longPacks(), axis.longCount(), axis.shortCount());
        return streams(axis.step()).streams(axis.gap());
    }

    Struct walk(List<Dim> dims) {
        longs(dims.size());
        for (int i = 0; i < Layout.MAX_RANK; i++) {
            longs(i < dims.size() ? dims.get(i).size() : 1);
        }
        for (int i = 0; i < Layout.MAX_RANK; i++) {
            streams(i < dims.size() ? dims.get(i) : Dim.SINGLE);
        }
        return this;
    }

    /** Returns the struct, with fields of 32 bits if {@code narrow}. */
    Argument value(boolean narrow) {
        if (!narrow) {
            return Argument.Value.ofLongs(Arrays.copyOf(fields, count));
        }
        ByteBuffer bytes = Argument.Value.allocate(count * Integer.BYTES);
        for (int i = 0; i < count; i++) {
            bytes.putInt((int) fields[i]);
        }
        return Argument.Value.of(bytes);
    }
}
