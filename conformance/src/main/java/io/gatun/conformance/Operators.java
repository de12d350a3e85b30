package io.gatun.conformance;

import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.ops.Axes;
import io.gatun.ops.Matches;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Region;
import io.gatun.ops.Resize;
import io.gatun.ops.Resize.Coordinates;
import io.gatun.ops.Resize.Method;
import io.gatun.ops.Resize.Rounding;
import io.gatun.ops.Search;
import io.gatun.ops.SizeRule;
import io.gatun.ops.Yuv;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Translates a case's operator and parameters into a call. */
final class Operators {
    private Operators() {}

    /** A call, and how many inputs it takes. */
    record Operator(int fewest, int most, BiFunction<List<Tensor>, Params, Tensor> call) {
        Tensor apply(List<Tensor> inputs, Params params) {
            if (inputs.size() < fewest || inputs.size() > most) {
                throw new IllegalArgumentException("the case has " + inputs.size() + " inputs; expected "
                        + (fewest == most ? "" : fewest + " or ") + most);
            }
            return call.apply(inputs, params);
        }
    }

    static Operator named(String op) {
        return switch (op) {
            case "hypot" -> new Operator(2, 2, (in, _) -> Ops.hypot(in.get(0), in.get(1)));
            case "length" -> unary((x, params) -> Ops.length(x, axes(params)));
            case "mean" -> unary((x, params) -> Ops.mean(x, axes(params)));
            case "normalize" -> new Operator(1, 2, Operators::normalize);
            case "pool" -> new Operator(2, 2, Operators::pool);
            case "resize" -> unary((x, params) -> Ops.resize(x, onnxResize(params)));
            case "resize_pillow" -> unary((x, params) -> Ops.resize(x, preset("PILLOW_", params)));
            case "resize_torchvision" -> unary((x, params) -> Ops.resize(x, preset("TORCHVISION_", params)));
            case "resize_opencv" -> unary((x, params) -> Ops.resize(x, sized(Method.OPENCV_LINEAR, params)));
            case "letterbox" -> unary(Operators::letterbox);
            case "yuv" -> unary(Operators::yuv);
            case "preprocess" -> unary(Operators::preprocess);
            case "search" -> new Operator(2, 2, Operators::search);
            case "resize_argmax" -> unary(Operators::resizeArgmax);
            case "mask_back" -> unary(Operators::maskBack);
            case "region_box" -> unary(Operators::box);
            case "region_affine" -> warp(params -> Region.affine(params.numbers("matrix")));
            case "region_quad" -> warp(params -> Region.corners(params.numbers("corners")));
            case "region_landmarks" ->
                warp(params -> Region.landmarks(params.numbers("points"), params.numbers("template")));
            // A picture is decoded as it is read.
            case "decode", "decode_or_refuse", "decode_incomplete", "decode_over" -> unary((picture, _) -> picture);
            default -> throw new IllegalArgumentException("unknown operator '" + op + "'");
        };
    }

    private static Operator unary(BiFunction<Tensor, Params, Tensor> call) {
        return new Operator(1, 1, (inputs, params) -> call.apply(inputs.getFirst(), params));
    }

    private static Tensor normalize(List<Tensor> inputs, Params params) {
        Tensor x = inputs.getFirst();
        Normalize options = withEpsilon(Normalize.over(params.integers("axes")), params);
        return inputs.size() == 1
                ? Ops.normalize(x, options)
                : Ops.normalize(x, withRank(inputs.get(1), x.rank()), options);
    }

    private static Tensor pool(List<Tensor> inputs, Params params) {
        return Ops.pool(inputs.get(0), inputs.get(1), withEpsilon(Normalize.over(-1), params));
    }

    private static Tensor search(List<Tensor> inputs, Params params) {
        int k = params.integers("k")[0];
        Search options = params.choice(
                "metric", Map.of("dot", Search.dot(k), "cosine", Search.cosine(k), "euclidean", Search.euclidean(k)));
        try (Matches matches = Ops.search(inputs.get(0), inputs.get(1), options)) {
            return Ops.copy(params.choice("output", Map.of("values", matches.scores(), "indices", matches.rows())));
        }
    }

    private static Tensor resizeArgmax(Tensor logits, Params params) {
        return classes(logits, sized(Method.LINEAR, params));
    }

    private static Tensor maskBack(Tensor logits, Params params) {
        int[] size = size(params);
        double[] picture = params.pair("picture");
        return classes(
                logits,
                Resize.back(Preprocess.letterbox(size[0], size[1]).placement((long) picture[0], (long) picture[1])));
    }

    private static Tensor box(Tensor picture, Params params) {
        double[] box = params.numbers("box");
        Preprocess recipe = levels(params).filter(constant(Method.class, "PILLOW_" + params.text("filter")));
        return only(Ops.preprocess(picture, List.of(Region.box(box[0], box[1], box[2], box[3])), recipe));
    }

    private static Operator warp(Function<Params, Region> region) {
        return unary((picture, params) -> {
            int fill = params.integers("fill")[0];
            return only(Ops.preprocess(
                    picture, List.of(region.apply(params)), levels(params).fill(fill, fill, fill)));
        });
    }

    private static Preprocess levels(Params params) {
        int[] size = size(params);
        return Preprocess.stretch(size[0], size[1]).dtype(DType.U8).channelsLast();
    }

    private static Tensor classes(Tensor logits, Resize resize) {
        try (Tensor classes = Ops.resizeArgmax(logits, resize)) {
            long[] wide = Arrays.stream(classes.toIntArray()).asLongStream().toArray();
            return logits.context().tensor(wide, classes.shape());
        }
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
            resize = resize.rounding(constant(Rounding.class, params.text("nearest")));
        } else if (filter == Method.CUBIC) {
            resize = resize.cubicCoefficient(params.number("cubic_a"));
        }
        String coordinates = params.text("coords");
        if (coordinates.equals("affine")) {
            double[] step = params.pair("step");
            double[] offset = params.pair("offset");
            resize = resize.affine(step[0], offset[0], step[1], offset[1]);
        } else {
            resize = resize.coordinates(constant(Coordinates.class, coordinates));
        }
        if (params.has("scales")) {
            double[] scales = params.pair("scales");
            resize = resize.scales(scales[0], scales[1]);
        }
        resize = params.flag("antialias") ? resize.antialias() : resize;
        return params.flag("exclude_outside") ? resize.excludeOutside() : resize;
    }

    private static Resize preset(String library, Params params) {
        return sized(constant(Method.class, library + params.text("filter")), params)
                .channelsLast();
    }

    private static Resize sized(Method method, Params params) {
        int[] size = size(params);
        return Resize.to(method, size[0], size[1]);
    }

    private static int[] size(Params params) {
        int[] size = params.integers("size");
        if (size.length != 2) {
            throw new IllegalArgumentException("size is " + Arrays.toString(size) + "; expected a height and a width");
        }
        return size;
    }

    private static Tensor letterbox(Tensor picture, Params params) {
        int[] size = size(params);
        return alone(picture, Preprocess.yolo(size[0], size[1]));
    }

    private static Tensor yuv(Tensor frame, Params params) {
        Yuv format = params.choice(
                "layout",
                Map.of(
                        "nv12",
                        Yuv.nv12(),
                        "nv21",
                        Yuv.nv21(),
                        "i420",
                        Yuv.i420(),
                        "yuyv",
                        Yuv.yuyv(),
                        "uyvy",
                        Yuv.uyvy()));
        return alone(
                frame,
                Preprocess.of(SizeRule.original()).from(format).dtype(DType.U8).channelsLast());
    }

    private static Tensor preprocess(Tensor picture, Params params) {
        Preprocess recipe =
                params.choice("recipe", Map.of("clip", Preprocess.clip(), "imagenet", Preprocess.imagenet()));
        return alone(picture, recipe);
    }

    private static Tensor alone(Tensor picture, Preprocess recipe) {
        return only(Ops.preprocess(List.of(picture), recipe));
    }

    /** The format has no batch axis. */
    private static Tensor only(Tensor batch) {
        try (batch) {
            return Ops.copy(batch.reshape(batch.size(1), batch.size(2), batch.size(3)));
        }
    }

    private static <E extends Enum<E>> E constant(Class<E> type, String name) {
        return Enum.valueOf(type, name.toUpperCase(Locale.ROOT));
    }
}
