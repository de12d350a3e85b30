package io.gatun.examples.conformance;

import io.gatun.Tensor;
import io.gatun.ops.Axes;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Resize;
import io.gatun.ops.Resize.Coordinates;
import io.gatun.ops.Resize.Method;
import io.gatun.ops.Resize.Rounding;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;

/** Translates a case's operator and parameters into a call. */
final class Operators {
    private Operators() {}

    /** A picture is decoded as it is read, so the result of {@code decode} is its input. */
    static Tensor apply(String op, List<Tensor> inputs, Params params) {
        boolean binary = op.equals("hypot") || op.equals("pool") || (op.equals("normalize") && inputs.size() > 1);
        if (inputs.size() != (binary ? 2 : 1)) {
            throw new IllegalArgumentException(op + " has " + inputs.size() + " inputs; expected " + (binary ? 2 : 1));
        }
        Tensor x = inputs.getFirst();
        return switch (op) {
            case "hypot" -> Ops.hypot(x, inputs.get(1));
            case "length" -> Ops.length(x, axes(params));
            case "mean" -> Ops.mean(x, axes(params));
            case "normalize" -> {
                Normalize options = withEpsilon(Normalize.over(params.integers("axes")), params);
                yield binary ? Ops.normalize(x, withRank(inputs.get(1), x.rank()), options) : Ops.normalize(x, options);
            }
            case "pool" -> Ops.pool(x, inputs.get(1), withEpsilon(Normalize.over(-1), params));
            case "resize" -> Ops.resize(x, onnxResize(params));
            case "resize_pillow" -> Ops.resize(x, sized(named(Method.class, "PILLOW_", params.text("filter")), params));
            case "preprocess" -> preprocess(x, params);
            case "decode" -> x;
            default -> throw new IllegalArgumentException("unknown operator '" + op + "'");
        };
    }

    private static Axes axes(Params params) {
        Axes axes = Axes.of(params.integers("axes"));
        return params.flag("keepdims") ? axes.keep() : axes;
    }

    private static Normalize withEpsilon(Normalize options, Params params) {
        if (params.has("eps_add")) {
            return options.addEpsilon(params.number("eps_add"));
        }
        return params.has("eps_max") ? options.floorEpsilon(params.number("eps_max")) : options;
    }

    /** The format broadcasts a scale as NumPy does, while the API wants the leading axes written out. */
    private static Tensor withRank(Tensor scale, int rank) {
        LongStream ones = LongStream.generate(() -> 1).limit(Math.max(0, rank - scale.rank()));
        return scale.reshape(
                LongStream.concat(ones, Arrays.stream(scale.shape())).toArray());
    }

    private static Resize onnxResize(Params params) {
        Method filter = params.choice(
                "filter", Map.of("nearest", Method.NEAREST, "linear", Method.LINEAR, "cubic", Method.CUBIC));
        Resize resize = sized(filter, params);
        if (filter == Method.NEAREST) {
            resize = resize.rounding(named(Rounding.class, "", params.text("nearest")));
        } else if (filter == Method.CUBIC) {
            resize = resize.cubicCoefficient(params.number("cubic_a"));
        }
        String coordinates = params.text("coords");
        if (coordinates.equals("affine")) {
            double[] step = params.pair("step");
            double[] offset = params.pair("offset");
            resize = resize.affine(step[0], offset[0], step[1], offset[1]);
        } else {
            resize = resize.coordinates(named(Coordinates.class, "", coordinates));
        }
        if (params.has("scales")) {
            double[] scales = params.pair("scales");
            resize = resize.scales(scales[0], scales[1]);
        }
        resize = params.flag("antialias") ? resize.antialias() : resize;
        return params.flag("exclude_outside") ? resize.excludeOutside() : resize;
    }

    private static Resize sized(Method method, Params params) {
        int[] size = params.integers("size");
        if (size.length != 2) {
            throw new IllegalArgumentException("size is " + Arrays.toString(size) + "; expected a height and a width");
        }
        return Resize.to(method, size[0], size[1]);
    }

    private static Tensor preprocess(Tensor picture, Params params) {
        Preprocess recipe =
                params.choice("recipe", Map.of("clip", Preprocess.clip(), "imagenet", Preprocess.imagenet()));
        try (Tensor batch = Ops.preprocess(List.of(picture), recipe)) {
            return Ops.copy(batch.reshape(batch.size(1), batch.size(2), batch.size(3)));
        }
    }

    private static <E extends Enum<E>> E named(Class<E> type, String prefix, String name) {
        return Enum.valueOf(type, prefix + name.toUpperCase(Locale.ROOT));
    }
}
