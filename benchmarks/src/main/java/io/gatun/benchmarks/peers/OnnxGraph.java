package io.gatun.benchmarks.peers;

import io.gatun.benchmarks.work.Operand;
import io.gatun.benchmarks.work.Work;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Writes a small ONNX model, whose inputs are named x and second. The numbers are the fields of onnx.proto. */
final class OnnxGraph {
    static final String X = "x";
    static final String SECOND = "second";
    static final int FLOAT = 1;
    static final int FLOAT16 = 10;

    private static final int INT64 = 7;
    private static final int OPSET = 19;

    private final Message graph = new Message().text(2, "row");
    private int values;

    /** Adds a node with the attributes of {@link #attribute}, and returns the name of its output. */
    String node(String operator, List<String> inputs, Message... attributes) {
        String output = "v" + values++;
        Message node = new Message().text(2, output).text(4, operator);
        inputs.forEach(input -> node.text(1, input));
        Arrays.stream(attributes).forEach(attribute -> node.child(5, attribute));
        graph.child(1, node);
        return output;
    }

    String node(String operator, String... inputs) {
        return node(operator, List.of(inputs));
    }

    String longs(long... elements) {
        Message tensor = new Message().number(1, elements.length).number(2, INT64);
        Arrays.stream(elements).forEach(element -> tensor.number(7, element));
        return constant(tensor);
    }

    /** Of shape {@code [C, 1, 1]}. */
    String perChannel(List<Double> elements, double factor) {
        Message tensor = new Message()
                .number(1, elements.size())
                .number(1, 1)
                .number(1, 1)
                .number(2, FLOAT);
        elements.forEach(element -> tensor.real(4, (float) (element * factor)));
        return constant(tensor);
    }

    static Message attribute(String name, long value) {
        return new Message().text(1, name).number(3, value).number(20, 2);
    }

    static Message attribute(String name, float value) {
        return new Message().text(1, name).real(2, value).number(20, 1);
    }

    static Message attribute(String name, String value) {
        return new Message().text(1, name).text(4, value).number(20, 3);
    }

    static Message attribute(String name, List<Integer> values) {
        Message attribute = new Message().text(1, name).number(20, 7);
        values.forEach(value -> attribute.number(8, value));
        return attribute;
    }

    byte[] model(Work work, String output) {
        for (int i = 0; i < work.inputs().size(); i++) {
            graph.child(11, declaration(i == 0 ? X : SECOND, work.inputs().get(i)));
        }
        graph.child(12, declaration(output, work.output()));
        return new Message()
                .number(1, 9)
                .child(7, graph)
                .child(8, new Message().number(2, OPSET))
                .bytes
                .toByteArray();
    }

    private String constant(Message tensor) {
        String name = "v" + values++;
        graph.child(5, tensor.text(8, name));
        return name;
    }

    private static Message declaration(String name, Operand operand) {
        int type = switch (operand.dtype()) {
            case F32 -> FLOAT;
            case U8 -> 2;
            case I32 -> 6;
            case I64 -> INT64;
            case F16 -> FLOAT16;
            case F64 -> 11;
        };
        Message shape = new Message();
        operand.sizes().forEach(size -> shape.child(1, new Message().number(1, size)));
        Message tensor = new Message().number(1, type).child(2, shape);
        return new Message().text(1, name).child(2, new Message().child(1, tensor));
    }

    /** A protocol buffer. */
    static final class Message {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        private Message number(int field, long value) {
            return varint(field * 8L).varint(value);
        }

        private Message real(int field, float value) {
            varint(field * 8L + 5);
            bytes.writeBytes(ByteBuffer.allocate(Float.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putFloat(value)
                    .array());
            return this;
        }

        private Message text(int field, String value) {
            return delimited(field, value.getBytes(StandardCharsets.UTF_8));
        }

        private Message child(int field, Message value) {
            return delimited(field, value.bytes.toByteArray());
        }

        private Message delimited(int field, byte[] value) {
            varint(field * 8L + 2).varint(value.length).bytes.writeBytes(value);
            return this;
        }

        private Message varint(long value) {
            boolean more = value >>> 7 != 0;
            bytes.write((int) (value & 0x7f) | (more ? 0x80 : 0));
            return more ? varint(value >>> 7) : this;
        }
    }
}
