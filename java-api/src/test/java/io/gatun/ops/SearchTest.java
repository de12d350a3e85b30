package io.gatun.ops;

import static io.gatun.testing.Failures.assertFails;
import static io.gatun.testing.Failures.assertRefused;
import static java.lang.Float.NEGATIVE_INFINITY;
import static java.lang.Float.NaN;
import static java.lang.Float.POSITIVE_INFINITY;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.internal.op.search.SearchPlanner.Metric;
import io.gatun.internal.plan.Checks;
import io.gatun.internal.plan.Launch;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.plan.Limits;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Numbers;
import io.gatun.testing.Sample;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SearchTest {
    @Tag("builds")
    @ParameterizedTest
    @EnumSource
    void findsTheBestRowsOfManyParts(KernelShape shape) {
        Context context = shape.context();
        check(context, DType.F32, Search.dot(10), 9001, 24, 1, 1);
        check(context, DType.F32, Search.dot(1024), 20_000, 8, 1, 2);
        check(context, DType.F16, Search.cosine(7), 700, 77, 19, 3);
        check(context, DType.F32, Search.dot(10), 3001, 200, 150, 4);
        check(context, DType.F32, Search.euclidean(40), 2000, 36, 37, 5);
    }

    @Test
    void viewsOfAnySizeAgreeWithPlainJava() {
        randomCases(KernelShape.BUILT_IN.context(), 150);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"CPU", "GPU"})
    void viewsOfAnySizeAgreeWithPlainJavaOnOpenCl(KernelShape shape) {
        randomCases(shape.context(), 40);
    }

    @ParameterizedTest
    @EnumSource
    void tiesGoToTheLowerRowAndNaNComesBeforeOnlyTheEmptyPlaces(KernelShape shape) {
        float[] firsts = {NaN, 2, -0f, NEGATIVE_INFINITY, 2, 0, POSITIVE_INFINITY, -1};
        float[] corpus = new float[firsts.length * 4];
        IntStream.range(0, firsts.length).forEach(row -> corpus[4 * row] = firsts[row]);
        expect(
                shape,
                corpus,
                new float[] {1, 1, 1, 1},
                Search.dot(9),
                new long[] {6, 1, 4, 2, 5, 7, 3, 0, -1},
                new float[] {POSITIVE_INFINITY, 2, 2, 0, 0, -1, NEGATIVE_INFINITY, NaN, NEGATIVE_INFINITY});
    }

    @ParameterizedTest
    @EnumSource
    void theRangeOfTheValuesSpoilsNoScore(KernelShape shape) {
        float[] directions = {0, 0, 0, 0, 3e30f, 0, 4e30f, 0, 4e-30f, 0, 3e-30f, 0, -3e38f, 3e38f, 3e38f, 3e38f};
        for (float size : new float[] {1, 1e-35f, 3e38f}) {
            float[] query = {size, 0, 0, 0};
            expect(shape, directions, query, Search.cosine(4), new long[] {2, 1, 0, 3}, new float[] {
                0.8f, 0.6f, 0, -0.5f
            });
        }
        expect(shape, directions, new float[4], Search.cosine(2), new long[] {0, 1}, new float[2]);
        float[] cancelling = {0x1p100f, -0x1p100f, 0x1p90f, 0, 0x1p100f, 0, 0, 0, 0, 0, 0, NEGATIVE_INFINITY};
        expect(
                shape,
                cancelling,
                new float[] {0x1p30f, 0x1p30f, 0x1p30f, 1e-30f},
                Search.dot(3),
                new long[] {1, 0, 2},
                new float[] {POSITIVE_INFINITY, 0x1p120f, NEGATIVE_INFINITY});
    }

    @ParameterizedTest
    @EnumSource
    void distancesAreRightAtAnySizeAndFarFromZero(KernelShape shape) {
        float[] points = new float[4 * 8];
        float[] sizes = {0x1p100f, NaN, 0x1p-100f, 0, 0x1p-110f, POSITIVE_INFINITY, 0x1p90f, 1};
        for (int row = 0; row < sizes.length; row++) {
            points[4 * row] = 3 * sizes[row];
            points[4 * row + 1] = 1e9f;
            points[4 * row + 2] = -4 * sizes[row];
        }
        float[] query = {0, 1e9f, 0, 0};
        long[] rows = {3, 4, 2, 7, 6, 0, 5, 1, -1};
        float[] distances = {0, 0x5p-110f, 0x5p-100f, 5, 0x5p90f, 0x5p100f, POSITIVE_INFINITY, NaN, POSITIVE_INFINITY};
        expect(shape, points, query, Search.euclidean(9), rows, distances);
        expect(shape, points, query, Search.euclidean(2), Arrays.copyOf(rows, 2), Arrays.copyOf(distances, 2));
    }

    @ParameterizedTest
    @EnumSource
    void everyRowBeatingTheLastLosesNone(KernelShape shape) {
        int count = 50_000;
        float[] rising = new float[4 * count];
        IntStream.range(0, count).forEach(row -> rising[4 * row] = row);
        long[] rows = new long[300];
        float[] scores = new float[rows.length];
        for (int rank = 0; rank < rows.length; rank++) {
            rows[rank] = count - 1L - rank;
            scores[rank] = count - 1 - rank;
        }
        expect(shape, rising, new float[] {1, 0, 0, 0}, Search.dot(rows.length), rows, scores);
        Arrays.setAll(rows, rank -> rank);
        expect(shape, rising, new float[4], Search.dot(rows.length), rows, new float[rows.length]);
    }

    @Test
    void theListsAreSmallerThanTheScoresWouldBe() {
        for (Limits limits : List.of(Job.GPU, Job.cpu(16))) {
            for (int k : new int[] {1, 10, 1024}) {
                Job job = Job.search(
                        Search.cosine(k), Layout.dense(DType.F16, 1 << 20, 768), Layout.dense(DType.F16, 8, 768));
                long scratch = job.plan(limits).build().scratchBytes().stream().reduce(0L, Long::sum);
                assertTrue(scratch < 0.51 * 8 * Float.BYTES * (1 << 20), scratch + " bytes for k = " + k);
            }
        }
    }

    @Test
    void aGroupsSumsAndKeysFitIntoLocalMemory() {
        for (long localBytes : new long[] {16 << 10, 32 << 10, 48 << 10}) {
            for (int queries : new int[] {1, 4, 8}) {
                Job job = Job.search(
                        Search.cosine(5), Layout.dense(DType.F32, 70, 7), Layout.dense(DType.F32, queries, 7));
                Launch scan = job.launches(new Limits(true, 132, 1024, localBytes, true))
                        .get(2);
                assertEquals("search_gpu", scan.kernel().name());
                // The arrays of gpu.cl, for teams of 8.
                long tile = scan.range().groupX() / 2;
                long bytes = (queries + 1) * tile * 9 * Float.BYTES + queries * (tile * Long.BYTES + 12);
                assertTrue(bytes <= localBytes, scan + " takes " + bytes);
            }
        }
    }

    @Test
    void badArgumentsAreRefusedWithTheirValues() {
        try (Context context = KernelShape.BUILT_IN.open()) {
            Tensor corpus = context.allocate(DType.F32, 5, 8);
            Tensor queries = context.allocate(DType.F32, 2, 8);
            Search three = Search.dot(3);
            Tensor scores = context.allocate(DType.F32, 2, 3);
            Tensor rows = context.allocate(DType.I64, 2, 3);
            Tensor mask = context.allocate(DType.U8, 4);
            long live = context.memory().liveBytes();
            assertRefused(() -> Search.dot(0), "k is 0", "1 to 1024");
            assertRefused(() -> Search.cosine(1025), "k is 1025");
            assertRefused(() -> Ops.search(corpus, queries.slice(1, 0, 7), three), "F32[5, 8]", "F32[2, 7]");
            assertRefused(() -> Ops.search(corpus, queries.reshape(16), three), "[Q, D]");
            assertRefused(() -> Ops.search(rows, queries, three), "corpus is I64[2, 3]");
            assertRefused(() -> Ops.search(corpus, queries, mask, three), "U8[4]", "[5]");
            assertRefused(
                    () -> Ops.searchInto(corpus, queries, three, new Matches(scores, scores)), "expected I64[2, 3]");
            assertRefused(() -> Ops.searchInto(corpus, queries, three, new Matches(rows, rows)), "expected F32[2, 3]");
            Matches overlapping = new Matches(corpus.slice(0, 0, 2).slice(1, 0, 3), rows);
            assertRefused(() -> Ops.searchInto(corpus, queries, three, overlapping), "overlaps");
            assertRefused(
                    () -> Job.search(three, Layout.dense(DType.F16, 1L << 32, 1), Layout.dense(DType.F16, 1, 1)),
                    "4294967295 rows");

            Ops.search(corpus, queries, three).close();
            assertEquals(live, context.memory().liveBytes());
            Tensor closed = context.allocate(DType.F32, 2, 8);
            closed.close();
            assertFails(IllegalStateException.class, () -> Ops.search(corpus, closed, three), "closed");
            assertEquals(live, context.memory().liveBytes());
        }
        assertEquals(Search.dot(3), Search.dot(3));
        assertNotEquals(Search.dot(3), Search.cosine(3));
    }

    private static void expect(
            KernelShape shape, float[] corpus, float[] query, Search search, long[] rows, float[] scores) {
        // Alone, and among enough queries for the kernels of blocks.
        for (int count : new int[] {1, 13}) {
            float[] queries = new float[count * query.length];
            System.arraycopy(query, 0, queries, queries.length - query.length, query.length);
            try (Tensor x = shape.context().tensor(corpus, corpus.length / query.length, query.length);
                    Tensor y = shape.context().tensor(queries, count, query.length);
                    Matches matches = Ops.search(x, y, search)) {
                int first = (count - 1) * rows.length;
                assertArrayEquals(rows, Arrays.copyOfRange(matches.rows().toLongArray(), first, first + rows.length));
                float[] got = matches.scores().toFloatArray();
                for (int rank = 0; rank < scores.length; rank++) {
                    float bound = Float.isFinite(scores[rank]) ? 2e-7f * Math.min(Math.abs(scores[rank]), 1) : 0;
                    assertEquals(scores[rank], got[first + rank], bound, "rank " + rank + " of " + count + " queries");
                }
            }
        }
    }

    private static void randomCases(Context context, int count) {
        for (int seed = 0; seed < count; seed++) {
            Random random = new Random(seed * 7919L);
            int k = 1 + random.nextInt(1 << random.nextInt(11));
            check(
                    (type, shape) -> Sample.randomView(context, random, type, shape),
                    random.nextBoolean() ? DType.F16 : DType.F32,
                    List.of(Search.dot(k), Search.cosine(k), Search.euclidean(k))
                            .get(random.nextInt(3)),
                    new int[] {
                        random.nextInt(1 << random.nextInt(13)),
                        random.nextInt(1 << random.nextInt(9)),
                        random.nextInt(1 << random.nextInt(8))
                    },
                    seed);
        }
    }

    static void check(Context context, DType type, Search search, int rows, int width, int queries, int seed) {
        check((t, shape) -> Sample.dense(context, t, shape), type, search, new int[] {rows, width, queries}, seed);
    }

    /** Odd seeds have a mask. {@code sizes} are N, D and Q. */
    private static void check(
            BiFunction<DType, long[], Sample> samples, DType type, Search search, int[] sizes, int seed) {
        Random random = new Random(seed);
        int count = sizes[0];
        int width = sizes[1];
        int k = search.planner.k();
        DType queryType = seed % 3 == 0 ? DType.F16 : DType.F32;
        double[] x = Numbers.random(random, type, (long) count * width);
        double[] y = Numbers.random(random, queryType, (long) sizes[2] * width);
        double[] allowed =
                random.ints(count, seed % 2 == 1 ? 0 : 1, 3).asDoubleStream().toArray();
        try (Sample corpus = samples.apply(type, new long[] {count, width}).fill(x);
                Sample queries =
                        samples.apply(queryType, new long[] {sizes[2], width}).fill(y);
                Sample mask = samples.apply(Checks.INTEGERS.get(seed % 3), new long[] {count})
                        .fill(allowed);
                Sample scores = samples.apply(DType.F32, new long[] {sizes[2], k});
                Sample rows = samples.apply(DType.I64, new long[] {sizes[2], k})) {
            Matches out = new Matches(scores.tensor(), rows.tensor());
            if (seed % 2 == 1) {
                Ops.searchInto(corpus.tensor(), queries.tensor(), mask.tensor(), search, out);
            } else {
                Ops.searchInto(corpus.tensor(), queries.tensor(), search, out);
            }
            Metric metric = search.planner.metric();
            double[] gotScores = Arrays.stream(scores.read())
                    .map(score -> metric == Metric.EUCLIDEAN ? -score : score)
                    .toArray();
            double[] gotRows = rows.read();
            String message = "seed " + seed + ", " + search + " of " + corpus + " for " + queries;
            for (int q = 0; q < sizes[2]; q++) {
                double[] query = Arrays.copyOfRange(y, q * width, (q + 1) * width);
                double[] exact = new double[count];
                double bound = 0;
                for (int row = 0; row < count; row++) {
                    double[] values = Arrays.copyOfRange(x, row * width, (row + 1) * width);
                    double lengths = Math.sqrt(dot(values, values) * dot(query, query));
                    double distance = Math.sqrt(IntStream.range(0, width)
                            .mapToDouble(i -> Math.pow(values[i] - query[i], 2))
                            .sum());
                    exact[row] = switch (metric) {
                        case DOT -> dot(values, query);
                        case COSINE -> lengths > 0 ? dot(values, query) / lengths : 0;
                        case EUCLIDEAN -> -distance;
                    };
                    double scale = metric == Metric.DOT ? lengths : metric == Metric.COSINE ? 1 : distance;
                    bound = Math.max(bound, (width / 4 + 24) * 0x1p-24 * scale);
                }
                List<Integer> ranked = IntStream.range(0, count)
                        .filter(row -> allowed[row] != 0)
                        .boxed()
                        .sorted(Comparator.comparingDouble(row -> -exact[row]))
                        .toList();
                for (int rank = 0, at = q * k; rank < k; rank++, at++) {
                    int row = (int) gotRows[at];
                    if (rank >= ranked.size()) {
                        assertEquals(-1, row, message);
                        assertEquals(Double.NEGATIVE_INFINITY, gotScores[at], message);
                        continue;
                    }
                    assertTrue(row >= 0 && allowed[row] != 0, message);
                    assertEquals(exact[row], gotScores[at], bound, message);
                    assertEquals(exact[ranked.get(rank)], gotScores[at], bound, message);
                    assertTrue(
                            rank == 0
                                    || gotScores[at - 1] > gotScores[at]
                                    || (gotScores[at - 1] == gotScores[at] && gotRows[at - 1] < row),
                            message);
                }
            }
        }
    }

    private static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }
}
