package io.gatun.tools.onnx;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.AttributeProto.AttributeType;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import ai.onnx.proto.OnnxMl.TypeProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import com.google.protobuf.ByteString;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Builds an ONNX model. Each method that adds a value returns the value's name. */
public final class OnnxGraph {
    /** The size of an axis that each run may choose. */
    public static final long ANY = -1;

    /** The same, for axes that share one name and so claim one size. */
    public static final long BATCH = -2;

    private static final int IR_VERSION = 9;
    private static final int OPSET = 19;

    private final GraphProto.Builder graph = GraphProto.newBuilder().setName("graph");
    private final ModelProto.Builder model = ModelProto.newBuilder().setIrVersion(IR_VERSION);
    private int values;

    public String input(String name, DataType type, long... shape) {
        declare(graph.addInputBuilder().setName(name), type, shape);
        return name;
    }

    public String node(String operator, String... inputs) {
        return node(operator, Map.of(), inputs);
    }

    /** An attribute is an {@code Integer}, a {@code Float}, a {@code String} or a {@code long[]}. */
    public String node(String operator, Map<String, Object> attributes, String... inputs) {
        NodeProto.Builder node = graph.addNodeBuilder().setOpType(operator).addAllInput(List.of(inputs));
        attributes.forEach((name, value) -> set(node.addAttributeBuilder().setName(name), value));
        return node.addOutput("v" + values++).getOutput(0);
    }

    /** Gives a value a name by which a session's user can ask for it. */
    public String named(String name, String value) {
        graph.addNodeBuilder().setOpType("Identity").addInput(value).addOutput(name);
        return name;
    }

    public String longs(long... elements) {
        return constant(DataType.INT64, elements.length)
                .addAllInt64Data(boxed(elements))
                .getName();
    }

    public String floats(float[] elements, long... shape) {
        TensorProto.Builder tensor = constant(DataType.FLOAT, shape);
        for (float element : elements) {
            tensor.addFloatData(element);
        }
        return tensor.getName();
    }

    public void output(String name, DataType type, long... shape) {
        declare(graph.addOutputBuilder().setName(name), type, shape);
    }

    public void metadata(String key, String value) {
        model.addMetadataPropsBuilder().setKey(key).setValue(value);
    }

    public byte[] model(String output, DataType type, long... shape) {
        output(output, type, shape);
        return model();
    }

    public byte[] model() {
        model.clearOpsetImport().addOpsetImportBuilder().setVersion(OPSET);
        return model.setGraph(graph).build().toByteArray();
    }

    private TensorProto.Builder constant(DataType type, long... shape) {
        return graph.addInitializerBuilder()
                .setName("v" + values++)
                .setDataType(type.getNumber())
                .addAllDims(boxed(shape));
    }

    private static void set(AttributeProto.Builder attribute, Object value) {
        switch (value) {
            case Integer number -> attribute.setType(AttributeType.INT).setI(number);
            case Float number -> attribute.setType(AttributeType.FLOAT).setF(number);
            case String text -> attribute.setType(AttributeType.STRING).setS(ByteString.copyFromUtf8(text));
            case long[] numbers -> attribute.setType(AttributeType.INTS).addAllInts(boxed(numbers));
            default -> throw new IllegalArgumentException(attribute.getName() + " cannot be a " + value.getClass());
        }
    }

    private static void declare(ValueInfoProto.Builder value, DataType type, long... shape) {
        TypeProto.Tensor.Builder tensor = value.getTypeBuilder().getTensorTypeBuilder();
        tensor.setElemType(type.getNumber());
        for (long size : shape) {
            if (size == ANY) {
                tensor.getShapeBuilder().addDimBuilder();
            } else if (size == BATCH) {
                tensor.getShapeBuilder().addDimBuilder().setDimParam("batch");
            } else {
                tensor.getShapeBuilder().addDimBuilder().setDimValue(size);
            }
        }
    }

    private static List<Long> boxed(long... numbers) {
        return Arrays.stream(numbers).boxed().toList();
    }
}
