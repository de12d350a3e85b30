package io.gatun.benchmarks.peers;

import static io.gatun.benchmarks.peers.OnnxGraph.SECOND;
import static io.gatun.benchmarks.peers.OnnxGraph.X;
import static io.gatun.benchmarks.peers.OnnxGraph.attribute;

import io.gatun.DType;
import io.gatun.benchmarks.work.Work;
import io.gatun.benchmarks.work.Work.Clip;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Each kind of work as an ONNX model. */
final class OnnxModels {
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
                .map(models -> models.graph.model(work, models.output(work)))
                .toList();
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
                        List.of(X, "", "", graph.longs(linear.output().shape())),
                        attribute("mode", "linear"));
            case Work.Pool _ -> pooled();
            case Clip clip -> preprocessed(clip);
        };
    }

    private String reduced(Work.Reduce reduce) {
        if (!reduce.normalizes()) {
            String axes =
                    graph.longs(LongStream.range(reduce.from(), reduce.to()).toArray());
            String operator = reduce.kind() == Work.Kind.MEAN ? "ReduceMean" : "ReduceL2";
            return graph.node(operator, List.of(X, axes), attribute("keepdims", 0));
        }
        if (reduce.x().dtype() == DType.F16) {
            return cast(normalized(cast(X, OnnxGraph.FLOAT), reduce.from()), OnnxGraph.FLOAT16);
        }
        String unit = normalized(X, reduce.from());
        return reduce.kind() == Work.Kind.NORMALIZE ? unit : graph.node("Mul", unit, SECOND);
    }

    private String normalized(String x, int axis) {
        return fusedNorm
                ? graph.node("LpNormalization", List.of(x), attribute("axis", axis))
                : graph.node("Div", x, graph.node("ReduceL2", x, graph.longs(axis)));
    }

    /** A matrix product reads the tokens once, where Mul and ReduceSum would write them out again. */
    private String pooled() {
        String weights = graph.node("Unsqueeze", cast(SECOND, OnnxGraph.FLOAT), graph.longs(1));
        String mean =
                graph.node("Div", graph.node("MatMul", weights, X), graph.node("ReduceSum", weights, graph.longs(2)));
        return normalized(graph.node("Squeeze", mean, graph.longs(1)), 1);
    }

    private String preprocessed(Clip clip) {
        String resized = graph.node(
                "Resize",
                List.of(X, "", "", graph.longs(clip.frames(), Clip.SIDE, Clip.RESIZED_WIDTH, 3)),
                attribute("mode", "cubic"),
                attribute("cubic_coeff_a", -0.5f),
                attribute("antialias", 1),
                attribute("exclude_outside", 1));
        String crop = graph.node(
                "Slice", resized, graph.longs(Clip.LEFT), graph.longs(Clip.LEFT + Clip.SIDE), graph.longs(2));
        String planes =
                cast(graph.node("Transpose", List.of(crop), attribute("perm", List.of(0, 3, 1, 2))), OnnxGraph.FLOAT);
        return graph.node(
                "Div", graph.node("Sub", planes, graph.perChannel(Clip.MEAN, 255)), graph.perChannel(Clip.STD, 255));
    }

    private String cast(String x, int type) {
        return graph.node("Cast", List.of(x), attribute("to", type));
    }
}
