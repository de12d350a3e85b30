package io.gatun.internal.plan;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A struct of a kernel, filled in the order of its fields. All its numbers have one size, so nothing is padded. The
 * names are the kernel's, and a test compares them with its source.
 */
public final class Struct {
    private final String name;

    /** Each field's name, and then its value. A map would take most of the time of planning a large batch. */
    private final List<Object> fields = new ArrayList<>();

    private int numbers;

    public Struct(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** Each is a {@code Long}, a {@code Struct}, or a list of either. */
    public Map<String, Object> fields() {
        Map<String, Object> named = new LinkedHashMap<>();
        for (int i = 0; i < fields.size(); i += 2) {
            named.put((String) fields.get(i), fields.get(i + 1));
        }
        return named;
    }

    public Struct put(String field, long value) {
        return put(field, (Object) value);
    }

    /** A struct that is put in another must be complete. */
    public Struct put(String field, Object structOrList) {
        fields.add(field);
        fields.add(structOrList);
        numbers += numbersIn(structOrList);
        return this;
    }

    /** With numbers of 64 bits. */
    public ByteBuffer bytes() {
        return bytesOf(this, false);
    }

    /** Lays out a struct, or a list of them, with numbers of 32 bits if {@code narrow} and otherwise 64. */
    static ByteBuffer bytesOf(Object value, boolean narrow) {
        ByteBuffer bytes = Argument.Value.allocate(numbersIn(value) * (narrow ? Integer.BYTES : Long.BYTES));
        write(value, narrow, bytes);
        return bytes.rewind();
    }

    private static int numbersIn(Object value) {
        if (value instanceof Long) {
            return 1;
        }
        if (value instanceof Struct struct) {
            return struct.numbers;
        }
        int count = 0;
        for (Object element : (List<?>) value) {
            count += numbersIn(element);
        }
        return count;
    }

    private static void write(Object value, boolean narrow, ByteBuffer bytes) {
        if (value instanceof Long number) {
            ByteBuffer unused = narrow ? bytes.putInt(number.intValue()) : bytes.putLong(number);
        } else if (value instanceof Struct struct) {
            for (int i = 1; i < struct.fields.size(); i += 2) {
                write(struct.fields.get(i), narrow, bytes);
            }
        } else {
            for (Object element : (List<?>) value) {
                write(element, narrow, bytes);
            }
        }
    }
}
