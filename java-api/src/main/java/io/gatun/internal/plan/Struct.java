package io.gatun.internal.plan;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A struct of a kernel, filled in the order of its fields. All its numbers have one size, so nothing is padded. The
 * names are the kernel's, and a test compares them with its source.
 */
public final class Struct {
    /** Keeping them would take most of the time of planning a large batch. */
    private static final boolean KEEPS_NAMES = Struct.class.desiredAssertionStatus();

    private final String name;

    private final @Nullable Map<String, Object> fields = KEEPS_NAMES ? new LinkedHashMap<>() : null;
    private long[] numbers;
    private int count;

    public Struct(String name) {
        this(name, 12);
    }

    /** Takes how many numbers to make room for at once. */
    public Struct(String name, int room) {
        this.name = name;
        numbers = new long[room];
    }

    public String name() {
        return name;
    }

    /** Each is a {@code Long}, a {@code Struct}, or a list of either. */
    public Map<String, Object> fields() {
        return Objects.requireNonNull(fields, "names are kept only with assertions enabled");
    }

    public Struct put(String field, long value) {
        if (fields != null) {
            fields.put(field, value);
        }
        add(value);
        return this;
    }

    /** A struct that is put in another must be complete. */
    public Struct put(String field, Object structOrList) {
        if (fields != null) {
            fields.put(field, structOrList);
        }
        addAll(structOrList);
        return this;
    }

    /** With numbers of 64 bits. */
    public ByteBuffer bytes() {
        return bytesOf(List.of(this), false);
    }

    /** Lays out structs with numbers of 32 bits if {@code narrow}, and otherwise 64. */
    static ByteBuffer bytesOf(List<Struct> structs, boolean narrow) {
        int total = 0;
        for (Struct struct : structs) {
            total += struct.count;
        }
        ByteBuffer bytes = Argument.Value.allocate(Math.multiplyExact(total, narrow ? Integer.BYTES : Long.BYTES));
        LongBuffer wide = bytes.asLongBuffer();
        for (Struct struct : structs) {
            for (int i = 0; narrow && i < struct.count; i++) {
                bytes.putInt((int) struct.numbers[i]);
            }
            wide.put(struct.numbers, 0, narrow ? 0 : struct.count);
        }
        return bytes.rewind();
    }

    private void add(long number) {
        makeRoom(1);
        numbers[count++] = number;
    }

    private void addAll(Object value) {
        if (value instanceof Long number) {
            add(number);
        } else if (value instanceof Struct struct) {
            makeRoom(struct.count);
            System.arraycopy(struct.numbers, 0, numbers, count, struct.count);
            count += struct.count;
        } else {
            for (Object element : (List<?>) value) {
                addAll(element);
            }
        }
    }

    private void makeRoom(int more) {
        if (count + more > numbers.length) {
            numbers = Arrays.copyOf(numbers, 2 * (count + more));
        }
    }
}
