package io.gatun.benchmarks.peers;

import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import io.gatun.DType;
import io.gatun.benchmarks.work.Operand;
import io.gatun.benchmarks.work.Work;
import io.gatun.benchmarks.work.Work.Clip;
import io.gatun.tools.onnx.OnnxGraph;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Each kind of work as an ONNX model. */
final class OnnxModels {
    static final String X = "x";
    static final String SECOND = "second";

    private final OnnxGraph graph = new OnnxGraph();
    private final boolean fusedNorm;

    private OnnxModels(boolean fusedNorm) {
        this.fusedNorm = fusedNorm;
    }

    /** A normalise has two spellings, and which is faster depends on the shape. */
    static List<byte[]> candidates(Work work) {
        boolean normalizes = work instanceof Work.Reduce reduce && reduce.normalizes();
        return Stream.of(true, false)
                .limit(normalizes ? 2 : 1)
                .map(OnnxModels::new)
                .map(models -> models.model(work))
                .toList();
    }

    private byte[] model(Work work) {
        for (int i = 0; i < work.inputs().size(); i++) {
            Operand input = work.inputs().get(i);
            graph.input(i == 0 ? X : SECOND, type(input), input.shape());
        }
        return graph.model(output(work), type(work.output()), work.output().shape());
    }

    private String output(Work work) {
        return switch (work) {
            case Work.Copy _ -> graph.node("Identity", X);
            case Work.Hypot _ ->
                graph.node("Sqrt", graph.node("Add", graph.node("Mul", X, X), graph.node("Mul", SECOND, SECOND)));
            case Work.Reduce reduce -> reduced(reduce);
            case Work.Linear linear ->
                graph.node(
                        "Resize",
                        Map.of("mode", "linear"),
                        X,
                        "",
                        "",
                        graph.longs(linear.output().shape()));
            case Work.Pool _ -> pooled();
            case Clip clip -> preprocessed(clip);
            default -> throw new IllegalArgumentException("there is no ONNX model for " + work);
        };
    }

    private String reduced(Work.Reduce reduce) {
        if (!reduce.normalizes()) {
            String axes =
                    graph.longs(LongStream.range(reduce.from(), reduce.to()).toArray());
            String operator = reduce.kind() == Work.Kind.MEAN ? "ReduceMean" : "ReduceL2";
            return graph.node(operator, Map.of("keepdims", 0), X, axes);
        }
        if (reduce.x().dtype() == DType.F16) {
            return cast(normalized(cast(X, DataType.FLOAT), reduce.from()), DataType.FLOAT16);
        }
        String unit = normalized(X, reduce.from());
        return reduce.kind() == Work.Kind.NORMALIZE ? unit : graph.node("Mul", unit, SECOND);
    }

    private String normalized(String x, int axis) {
        return fusedNorm
                ? graph.node("LpNormalization", Map.of("axis", axis), x)
                : graph.node("Div", x, graph.node("ReduceL2", x, graph.longs(axis)));
    }

    /** A matrix product reads the tokens once, where Mul and ReduceSum would write them out again. */
    private String pooled() {
        String weights = graph.node("Unsqueeze", cast(SECOND, DataType.FLOAT), graph.longs(1));
        String mean =
                graph.node("Div", graph.node("MatMul", weights, X), graph.node("ReduceSum", weights, graph.longs(2)));
        return normalized(graph.node("Squeeze", mean, graph.longs(1)), 1);
    }

    private String preprocessed(Clip clip) {
        String resized = graph.node(
                "Resize",
                Map.of("mode", "cubic", "cubic_coeff_a", -0.5f, "antialias", 1, "exclude_outside", 1),
                X,
                "",
                "",
                graph.longs(clip.frames(), Clip.SIDE, Clip.RESIZED_WIDTH, 3));
        String crop = graph.node(
                "Slice", resized, graph.longs(Clip.LEFT), graph.longs(Clip.LEFT + Clip.SIDE), graph.longs(2));
        String planes = cast(graph.node("Transpose", Map.of("perm", new long[] {0, 3, 1, 2}), crop), DataType.FLOAT);
        return graph.node("Div", graph.node("Sub", planes, levels(Clip.MEAN)), levels(Clip.STD));
    }

    private String levels(List<Double> perChannel) {
        float[] levels = new float[perChannel.size()];
        for (int i = 0; i < levels.length; i++) {
            levels[i] = (float) (255 * perChannel.get(i));
        }
        return graph.floats(levels, levels.length, 1, 1);
    }

    private String cast(String x, DataType type) {
        return graph.node("Cast", Map.of("to", type.getNumber()), x);
    }

    private static DataType type(Operand operand) {
        return DataType.valueOf(OnnxRows.type(operand).name());
    }
}
