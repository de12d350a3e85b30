package io.gatun.internal.plan;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A struct of a kernel, filled in the order of its fields. All its numbers have one size, so nothing is padded. The
 * names are the kernel's, and a test compares them with its source.
 *
 * @param fields each a {@code Long}, a {@code Struct}, or a list of either
 */
public record Struct(String name, Map<String, Object> fields) {
    public Struct(String name) {
        this(name, new LinkedHashMap<>());
    }

    public Struct put(String field, long value) {
        return put(field, (Object) value);
    }

    public Struct put(String field, Object structOrList) {
        fields.put(field, structOrList);
        return this;
    }

    /** With numbers of 64 bits. */
    public ByteBuffer bytes() {
        return bytesOf(this, false);
    }

    /** Lays out a struct, or a list of them, with numbers of 32 bits if {@code narrow} and otherwise 64. */
    static ByteBuffer bytesOf(Object value, boolean narrow) {
        List<Long> numbers = new ArrayList<>();
        flatten(value, numbers);
        ByteBuffer bytes = Argument.Value.allocate(numbers.size() * (narrow ? Integer.BYTES : Long.BYTES));
        for (long number : numbers) {
            bytes = narrow ? bytes.putInt((int) number) : bytes.putLong(number);
        }
        return bytes.rewind();
    }

    private static void flatten(Object value, List<Long> numbers) {
        if (value instanceof Long number) {
            numbers.add(number);
            return;
        }
        for (Object part : value instanceof Struct struct ? struct.fields.values() : (List<?>) value) {
            flatten(part, numbers);
        }
    }
}
