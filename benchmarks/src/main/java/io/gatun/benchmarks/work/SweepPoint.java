package io.gatun.benchmarks.work;

import io.gatun.DType;
import io.gatun.benchmarks.work.Work.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** One point of the sweep. All points move about the same number of bytes. */
public record SweepPoint(String label, Work work, int skew) {
    private static final long[] ROW_LENGTHS = {
        1, 2, 3, 4, 5, 7, 8, 16, 17, 31, 49, 64, 100, 127, 257, 384, 768, 1000, 1021, 2048, 4097, 8192, 16385, 65537,
        262144, 1_000_003, 1 << 22, 1 << 24
    };

    /** In a shape, the axis that grows until the point has its bytes. */
    private static final long FREE = -1;

    private record Pattern(String name, DType dtype, int skew, int from, int to, List<Long> sizes) {}

    public static List<SweepPoint> all(long bytes, boolean withF64) {
        List<SweepPoint> points = new ArrayList<>();
        for (Kind kind : List.of(Kind.MEAN, Kind.LENGTH, Kind.NORMALIZE)) {
            for (Pattern pattern : reductions()) {
                points.add(sized(kind.name(), pattern, bytes, x -> new Work.Reduce(kind, x, pattern.from, pattern.to)));
            }
        }
        for (Pattern pattern : variants("rows", 0, 0, FREE, 1001)) {
            points.add(sized("hypot", pattern, bytes, Work.Hypot::new));
        }
        for (Pattern pattern : variants("planes", 0, 0, FREE, 3, 360, 640)) {
            points.add(sized("resize", pattern, bytes, x -> new Work.Linear(x, false, 243, 433)));
        }
        points.add(sized("resize", f32("small", 0, 0, FREE, 64, 7, 7), bytes, x -> new Work.Linear(x, false, 14, 14)));
        for (long channels : new long[] {3, 64}) {
            Pattern pattern = f32("nhwc", 0, 0, FREE, 90, 160, channels);
            points.add(sized("resize", pattern, bytes, x -> new Work.Linear(x, true, 131, 233)));
        }
        for (boolean nhwc : new boolean[] {false, true}) {
            points.add(sized("resize", frames(DType.U8, nhwc), bytes, x -> new Work.Linear(x, nhwc, 487, 866)));
            for (DType dtype : List.of(DType.F32, DType.U8)) {
                // A GPU changes its kernel above 4 taps down, which lies between the first two heights.
                for (int[] size : new int[][] {{730, 640}, {700, 640}, {360, 640}, {224, 224}}) {
                    points.add(shrink(frames(dtype, nhwc), bytes, nhwc, size[0], size[1]));
                }
            }
        }
        // From 4000 to 32 there are 500 taps, and to 31 more than the 512 that one pass takes.
        for (int side : new int[] {32, 31}) {
            points.add(shrink(f32("wide", 0, 0, FREE, 1, 1000, 4000), bytes, false, side, side));
            points.add(shrink(f32("tall", 0, 0, FREE, 1, 4000, 1000), bytes, false, side, side));
            points.add(shrink(f32("wide-nhwc", 0, 0, FREE, 300, 4000, 3), bytes, true, side, side));
        }
        addThresholds(points, bytes);
        points.removeIf(point -> !withF64 && point.work.output().dtype() == DType.F64);
        return points;
    }

    /** Both sides of the sizes at which a planner changes its kernel, where the points above do not have them. */
    private static void addThresholds(List<SweepPoint> points, long bytes) {
        List<Pattern> reductions = new ArrayList<>();
        for (long length : new long[] {9, 128, 132, 255, 32768, 32772}) {
            reductions.add(f32("threshold-rows", 1, 2, FREE, length));
        }
        for (long inner : new long[] {31, 32}) {
            reductions.add(f32("threshold-middle", 1, 2, FREE, 20, inner));
        }
        for (long length : new long[] {512, 513}) {
            reductions.add(f32("threshold-channels", 1, 2, FREE, length, 1024));
        }
        for (Kind kind : List.of(Kind.MEAN, Kind.NORMALIZE)) {
            for (Pattern pattern : reductions) {
                points.add(sized(kind.name(), pattern, bytes, x -> new Work.Reduce(kind, x, pattern.from, pattern.to)));
            }
        }
        for (int width : new int[] {32, 33, 127, 128}) {
            Pattern pattern = f32("threshold-to-" + width, 0, 0, FREE, 16, 48, 48);
            points.add(sized("resize", pattern, bytes, x -> new Work.Linear(x, false, 64, width)));
        }
        for (long width : new long[] {47, 48}) {
            points.add(shrink(f32("threshold", 0, 0, FREE, 3, 48, width), bytes, false, 12, 12));
        }
    }

    private static Pattern frames(DType dtype, boolean nhwc) {
        String name = (nhwc ? "nhwc" : "planes") + (dtype == DType.U8 ? "-u8" : "");
        return new Pattern(
                name, dtype, 0, 0, 0, nhwc ? List.of(FREE, 720L, 1280L, 3L) : List.of(FREE, 3L, 720L, 1280L));
    }

    private static SweepPoint shrink(Pattern pattern, long bytes, boolean nhwc, int height, int width) {
        return sized(
                "resize/antialias-" + height + "x" + width,
                pattern,
                bytes,
                x -> new Work.Shrink(new Work.Linear(x, nhwc, height, width)));
    }

    private static List<Pattern> reductions() {
        List<Pattern> patterns = new ArrayList<>();
        for (long length : ROW_LENGTHS) {
            patterns.add(f32("rows", 1, 2, FREE, length));
        }
        patterns.add(f32("few-rows", 1, 2, 3, FREE));
        patterns.add(f32("few-rows", 1, 2, 37, FREE));
        patterns.add(f32("all", 0, 1, FREE));
        patterns.add(f32("columns", 0, 1, FREE, 3));
        patterns.add(f32("columns", 0, 1, FREE, 1000));
        patterns.add(f32("middle", 1, 2, FREE, 100, 7));
        patterns.add(f32("middle", 1, 2, FREE, 17, 1001));
        patterns.add(f32("middle", 1, 2, FREE, 4097, 64));
        patterns.add(f32("nchw-channels", 1, 2, FREE, 3, 224, 224));
        patterns.add(f32("nchw-channels", 1, 2, FREE, 256, 19, 19));
        patterns.add(f32("nhwc-channels", 3, 4, FREE, 56, 56, 96));
        patterns.add(f32("nhwc-space", 1, 3, FREE, 224, 224, 3));
        patterns.add(f32("nhwc-space", 1, 3, FREE, 14, 14, 512));
        for (List<Pattern> variants : List.of(
                variants("rows", 1, 2, FREE, 3),
                variants("rows", 1, 2, FREE, 768),
                variants("rows", 1, 2, FREE, 4097),
                variants("columns", 0, 1, FREE, 1000))) {
            variants.stream().filter(variant -> !patterns.contains(variant)).forEach(patterns::add);
        }
        return patterns;
    }

    private static Pattern f32(String name, int from, int to, long... shape) {
        return new Pattern(name, DType.F32, 0, from, to, Operand.f32(shape).sizes());
    }

    private static List<Pattern> variants(String name, int from, int to, long... shape) {
        Pattern plain = f32(name, from, to, shape);
        return List.of(
                plain,
                new Pattern(name + "-f16", DType.F16, 0, from, to, plain.sizes),
                new Pattern(name + "-f64", DType.F64, 0, from, to, plain.sizes),
                new Pattern(name + "-misaligned", DType.F32, 1, from, to, plain.sizes));
    }

    private static SweepPoint sized(String operator, Pattern pattern, long bytes, Function<Operand, Work> call) {
        long one = call.apply(grown(pattern, 1)).bytes();
        long step = call.apply(grown(pattern, 2)).bytes() - one;
        Operand x = grown(pattern, 1 + Math.max(Math.round((double) (bytes - one) / step), 0));
        String label = operator.toLowerCase(Locale.ROOT) + "/" + pattern.name + "/" + x.dimensions();
        return new SweepPoint(label, call.apply(x), pattern.skew);
    }

    private static Operand grown(Pattern pattern, long free) {
        return new Operand(
                pattern.dtype,
                pattern.sizes.stream().map(size -> size == FREE ? free : size).toList());
    }
}
