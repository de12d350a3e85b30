package io.gatun.ops;

import io.gatun.DType;
import io.gatun.internal.op.elementwise.ConvertPlanner;
import io.gatun.internal.op.elementwise.HypotPlanner;
import io.gatun.internal.op.reduce.AxisList;
import io.gatun.internal.op.reduce.PoolPlanner;
import io.gatun.internal.op.reduce.ReducePlanner;
import io.gatun.internal.op.reduce.Reduction.Kind;
import io.gatun.internal.op.resize.ArgmaxPlanner;
import io.gatun.internal.op.resize.fixed.FixedResizePlanner;
import io.gatun.internal.plan.Launch;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.internal.plan.Plan;
import io.gatun.internal.plan.Planner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** An operator with the layouts of its operands: all that planning takes, with no device. */
record Job(Planner planner, List<Layout> inputs, Layout out) {
    static final Limits GPU = new Limits(true, 132, 1024, 48 << 10, true);

    private static final long[] SIZES = {0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 8, 9, 49, 64, 768, 3001, 200_000, 1L << 31};

    /** The limits of the built-in device. */
    static Limits cpu(int threads) {
        return new Limits(false, threads, 1, 64 << 10, true);
    }

    static Job of(Planner planner, Layout... inputs) {
        return new Job(planner, List.of(inputs), planner.result(List.of(inputs)));
    }

    static Job reduce(Kind kind, Layout x, int... axes) {
        return of(
                kind == Kind.NORMALIZE
                        ? Normalize.over(axes).planner
                        : new ReducePlanner(kind, AxisList.of(axes), false),
                x);
    }

    static Job resize(Resize resize, Layout x) {
        return of(FixedResizePlanner.ifNeeded(resize.planner, x.type()), x);
    }

    static Job search(Search search, Layout corpus, Layout queries) {
        Layout scores = search.planner.scores(List.of(corpus, queries));
        return of(search.planner, corpus, queries, Layout.dense(DType.I64, scores.shape()));
    }

    /** Jobs of every operator on tensors, in every type, on views and on empty and huge shapes. */
    static List<Job> random(long seed, int count) {
        Random random = new Random(seed);
        List<Job> jobs = new ArrayList<>();
        while (jobs.size() < count) {
            try {
                Job job = randomJob(random);
                jobs.add(new Job(job.planner, job.inputs, view(random, job.out.type(), job.out.shape())));
            } catch (IllegalArgumentException refused) {
                // The operator does not take what was drawn.
            }
        }
        return jobs;
    }

    Plan.Builder plan(Limits limits) {
        Plan.Builder plan = new Plan.Builder();
        if (out.count() > 0) {
            planner.plan(inputs, out, limits, plan);
        }
        return plan;
    }

    List<Launch> launches(Limits limits) {
        return plan(limits).build().steps();
    }

    private static Job randomJob(Random random) {
        DType type = pick(random, DType.values());
        long[] shape = random.ints(random.nextInt(random.nextInt(4) == 0 ? 9 : 4), 0, SIZES.length)
                .mapToLong(i -> SIZES[i])
                .toArray();
        Layout x = view(random, type, shape);
        Layout broadcast = view(
                random,
                type,
                Arrays.stream(shape)
                        .map(size -> random.nextBoolean() ? size : 1)
                        .toArray());
        int[] axes = IntStream.range(0, shape.length)
                .filter(_ -> random.nextBoolean())
                .toArray();
        long[] picture = {random.nextInt(3), random.nextInt(1, 700), random.nextInt(1, 700), random.nextInt(1, 5)};
        int height = 1 + random.nextInt(1 << random.nextInt(9));
        int width = 1 + random.nextInt(1 << random.nextInt(9));
        return switch (random.nextInt(16)) {
            case 0 -> of(HypotPlanner.INSTANCE, x, broadcast);
            case 1 -> of(new ConvertPlanner(pick(random, DType.values())), x);
            case 2 ->
                resize(
                        Resize.to(pick(random, Resize.Method.values()), height, width)
                                .channelsLast(),
                        view(random, type, picture));
            case 3 ->
                of(
                        Preprocess.letterbox(height, width).dtype(pick(random, DType.values())).planner,
                        view(random, type, picture));
            case 4, 5 ->
                of(
                        new PoolPlanner(random.nextBoolean() ? null : Normalize.over(-1).planner),
                        x,
                        view(random, pick(random, DType.values()), Arrays.copyOf(shape, 2)));
            case 6, 7 -> of(Normalize.over(axes).planner, x, broadcast);
            case 8 ->
                search(
                        random.nextBoolean() ? Search.dot(width) : Search.cosine(width),
                        x,
                        view(random, pick(random, DType.values()), height, shape.length == 2 ? shape[1] : 1));
            case 9 ->
                of(
                        new ArgmaxPlanner(
                                Resize.to(pick(random, Resize.Method.values()), height, width)
                                        .channelsLast()
                                        .planner,
                                pick(random, DType.values()),
                                picture[3] == 1 ? 0.5 : null),
                        view(random, type, picture));
            case 10 ->
                of(
                        Preprocess.stretch(height, width)
                                .plannerOf(List.of(Region.box(-1, 0.5, 9, 8), Region.affine(1, 2, 3, 4, 5, 6))),
                        view(random, DType.U8, Arrays.copyOfRange(picture, 1, 4)));
            case 11 ->
                of(
                        Preprocess.letterbox(height, width)
                                .padToSquare(Preprocess.Anchor.TOP_LEFT)
                                .inFloats(pick(random, Preprocess.FloatFilter.values()))
                                .dtype(pick(random, DType.values()))
                                .planner,
                        view(random, type, picture));
            default -> reduce(pick(random, Kind.values()), x, axes);
        };
    }

    /** A layout that is dense, or else cropped, permuted and misaligned at random. */
    private static Layout view(Random random, DType type, long... shape) {
        if (random.nextBoolean()) {
            return Layout.dense(type, shape);
        }
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, shape.length).boxed().toList());
        Collections.shuffle(order, random);
        Layout stored = Layout.dense(
                type,
                order.stream()
                        .mapToLong(axis -> shape[axis] + random.nextInt(2))
                        .toArray());
        Layout view = stored.permute(
                IntStream.range(0, shape.length).map(order::indexOf).toArray());
        for (int axis = 0; axis < shape.length; axis++) {
            view = view.slice(axis, 0, shape[axis]);
        }
        return view.withAlignment(random.nextBoolean());
    }

    private static <T> T pick(Random random, T[] choices) {
        return choices[random.nextInt(choices.length)];
    }
}
