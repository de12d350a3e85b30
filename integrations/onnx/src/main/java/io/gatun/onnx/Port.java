package io.gatun.onnx;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.TensorInfo;
import io.gatun.DType;
import io.gatun.Tensor;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One input or output of a model, as its file declares it. */
public final class Port {
    private static final Map<OnnxJavaType, DType> TYPES = Map.of(
            OnnxJavaType.FLOAT16, DType.F16,
            OnnxJavaType.FLOAT, DType.F32,
            OnnxJavaType.DOUBLE, DType.F64,
            OnnxJavaType.UINT8, DType.U8,
            OnnxJavaType.BOOL, DType.U8,
            OnnxJavaType.INT32, DType.I32,
            OnnxJavaType.INT64, DType.I64);

    private final NodeInfo node;

    Port(NodeInfo node) {
        this.node = node;
    }

    /**
     * {@return the type of its elements} Booleans are U8.
     *
     * @throws IllegalArgumentException if it is not a tensor of one of Gatun's types
     */
    public DType dtype() {
        DType type = TYPES.get(info().type);
        if (type == null) {
            throw unsupported();
        }
        return type;
    }

    /** {@return its sizes, with -1 for each that a run may choose} It is empty for a scalar, and where the file gives none. */
    public long[] shape() {
        return info().getShape();
    }

    OnnxJavaType onnxType() {
        return info().type;
    }

    /** Refuses a tensor that does not fit, and notes the sizes of the named axes. */
    void bind(Tensor tensor, Map<String, Long> sizes) {
        long[] shape = shape();
        boolean fits = tensor.dtype() == dtype() && (shape.length == 0 || shape.length == tensor.rank());
        for (int axis = 0; fits && axis < shape.length; axis++) {
            fits = shape[axis] < 0 || shape[axis] == tensor.size(axis);
            if (!axisName(axis).isEmpty()) {
                // Inputs may give one name two sizes, and it then decides nothing.
                sizes.merge(axisName(axis), tensor.size(axis), (one, other) -> one.equals(other) ? one : -1);
            }
        }
        if (!fits) {
            throw new IllegalArgumentException("the input " + node.getName() + " is " + tensor + "; expected " + this);
        }
    }

    /** Returns null unless the file and the inputs' named axes give every size. */
    long @Nullable [] shapeFor(Map<String, Long> sizes) {
        long[] shape = shape();
        for (int axis = 0; axis < shape.length; axis++) {
            shape[axis] = shape[axis] < 0 ? sizes.getOrDefault(axisName(axis), -1L) : shape[axis];
            if (shape[axis] < 1) {
                return null;
            }
        }
        return shape.length == 0 ? null : shape;
    }

    private String axisName(int axis) {
        return info().getDimensionNames()[axis];
    }

    private TensorInfo info() {
        if (node.getInfo() instanceof TensorInfo tensor) {
            return tensor;
        }
        throw unsupported();
    }

    private IllegalArgumentException unsupported() {
        return new IllegalArgumentException("the model's " + node.getName() + " is " + node.getInfo()
                + "; expected a tensor of float16, float, double, uint8, bool, int32 or int64");
    }

    @Override
    public String toString() {
        if (!(node.getInfo() instanceof TensorInfo tensor)) {
            return node.getInfo().toString();
        }
        long[] shape = shape();
        return (TYPES.containsKey(tensor.type) ? dtype() : tensor.type)
                + IntStream.range(0, shape.length)
                        .mapToObj(axis -> shape[axis] >= 0
                                ? Long.toString(shape[axis])
                                : axisName(axis).isEmpty() ? "any" : axisName(axis))
                        .collect(Collectors.joining(", ", "[", "]"));
    }
}
