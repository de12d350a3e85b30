package io.gatun.examples.onnx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Writes the first layer of a vision transformer as an ONNX model: each square patch becomes a token by a linear map.
 * The field numbers are those of {@code onnx.proto}.
 */
final class PatchModel {
    static final int PATCH = 32;
    static final int TOKENS = (224 / PATCH) * (224 / PATCH);
    static final int WIDTH = 8;

    private static final int FLOAT = 1;
    private static final int INT64 = 7;
    private static final int INTS = 7;

    private PatchModel() {}

    /** Takes weights of shape {@code [WIDTH, 3, PATCH, PATCH]}. */
    static byte[] withWeights(float[] weights) {
        ByteBuffer raw = ByteBuffer.allocate(4 * weights.length).order(ByteOrder.LITTLE_ENDIAN);
        raw.asFloatBuffer().put(weights);
        Message graph = new Message()
                .add(1, node("Conv", "patches", "pixels", "weights").add(5, attribute("strides", PATCH, PATCH)))
                .add(1, node("Reshape", "columns", "patches", "shape"))
                .add(1, node("Transpose", "tokens", "columns").add(5, attribute("perm", 0, 2, 1)))
                .add(2, "patches")
                .add(5, constant("weights", FLOAT, WIDTH, 3, PATCH, PATCH).add(9, raw.array()))
                .add(5, constant("shape", INT64, 3).numbers(7, 0, WIDTH, TOKENS))
                .add(11, batchOf("pixels", 3, 224, 224))
                .add(12, batchOf("tokens", TOKENS, WIDTH));
        Message opset = new Message().numbers(2, 17);
        return new Message().numbers(1, 8).add(7, graph).add(8, opset).bytes.toByteArray();
    }

    private static Message node(String op, String output, String... inputs) {
        Message node = new Message().add(4, op).add(2, output);
        for (String input : inputs) {
            node.add(1, input);
        }
        return node;
    }

    private static Message attribute(String name, int... values) {
        return new Message().add(1, name).numbers(8, values).numbers(20, INTS);
    }

    private static Message constant(String name, int type, int... shape) {
        return new Message().numbers(1, shape).numbers(2, type).add(8, name);
    }

    private static Message batchOf(String name, int... sizes) {
        Message shape = new Message().add(1, new Message().add(2, "batch"));
        for (int size : sizes) {
            shape.add(1, new Message().numbers(1, size));
        }
        Message tensorType = new Message().numbers(1, FLOAT).add(2, shape);
        return new Message().add(1, name).add(2, new Message().add(1, tensorType));
    }

    /** A protocol buffer. */
    private static final class Message {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        Message numbers(int field, int... values) {
            for (int value : values) {
                varint(field << 3);
                varint(value);
            }
            return this;
        }

        Message add(int field, String text) {
            return add(field, text.getBytes(UTF_8));
        }

        Message add(int field, Message message) {
            return add(field, message.bytes.toByteArray());
        }

        Message add(int field, byte[] value) {
            varint(field << 3 | 2);
            varint(value.length);
            bytes.writeBytes(value);
            return this;
        }

        private void varint(int value) {
            for (; value > 127; value >>= 7) {
                bytes.write(value | 128);
            }
            bytes.write(value);
        }
    }
}
