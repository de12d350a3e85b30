package io.gatun.benchmarks.peers;

import static io.gatun.benchmarks.peers.Floats.LANES;
import static io.gatun.benchmarks.peers.Floats.SPECIES;
import static io.gatun.benchmarks.peers.Floats.load;
import static io.gatun.benchmarks.peers.Floats.store;

import io.gatun.DType;
import io.gatun.benchmarks.measure.Threads;
import io.gatun.benchmarks.work.Work;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShuffle;

/** The rows as Vector API loops, written for the rows' shapes. Their norms are not range-safe. */
public record VectorRows(Work work, Threads threads) {
    private static final VectorMask<Float> THIRD_0 = everyThirdLane(0);
    private static final VectorMask<Float> THIRD_1 = everyThirdLane(1);
    private static final VectorMask<Float> THIRD_2 = everyThirdLane(2);
    private static final VectorShuffle<Float> COMPONENT_0 = component(0);
    private static final VectorShuffle<Float> COMPONENT_1 = component(1);
    private static final VectorShuffle<Float> COMPONENT_2 = component(2);

    public Runnable bind(HostOperands o) {
        return switch (work) {
            case Work.Copy _ ->
                over(o.x().byteSize(), (first, end) -> MemorySegment.copy(o.x(), first, o.out(), first, end - first));
            case Work.Hypot _ -> over(work.output().count() / LANES, (first, end) -> hypot(o, first, end));
            case Work.Reduce reduce -> reduction(reduce, o);
            case Work.Linear linear -> {
                VectorResize resize = new VectorResize(linear);
                yield over(linear.x().count(0, 2), (first, end) -> resize.planes(o, first, end));
            }
            case Work.Pool pool -> over(pool.batch(), (first, end) -> pool(pool, o, first, end));
            case Work.Search search -> () -> search(search, o);
            default -> throw new IllegalArgumentException("there is no vector loop for " + work);
        };
    }

    private Runnable reduction(Work.Reduce reduce, HostOperands o) {
        int length = (int) reduce.length();
        int inner = (int) reduce.inner();
        if (reduce.kind() == Work.Kind.MEAN && inner > 1) {
            return () -> meanColumns(o, length, inner);
        }
        if (length == 3) {
            return over(reduce.outer() / LANES, (first, end) -> lengthsOfThree(o, first, end));
        }
        if (reduce.x().dtype() == DType.F16) {
            return over(reduce.outer(), (first, end) -> normalizeHalves(o, length, first, end));
        }
        return over(reduce.outer(), (first, end) -> {
            for (long row = first; row < end; row++) {
                long at = row * length;
                switch (reduce.kind()) {
                    case MEAN -> Floats.set(o.out(), row, Floats.sum(o.x(), at, length) / length);
                    case LENGTH -> Floats.set(o.out(), row, Floats.length(o.x(), at, length));
                    case NORMALIZE ->
                        Floats.scale(o.x(), at, 1 / Floats.length(o.x(), at, length), o.out(), at, length);
                    case NORMALIZE_SCALED -> normalizeChannels(o, at * inner, length, inner);
                }
            }
        });
    }

    private Runnable over(long iterations, Threads.Part part) {
        return () -> threads.split(iterations, part);
    }

    private static void hypot(HostOperands o, long first, long end) {
        for (long at = first * LANES; at < end * LANES; at += LANES) {
            FloatVector x = load(o.x(), at);
            FloatVector y = load(o.second(), at);
            store(x.fma(x, y.mul(y)).sqrt(), o.out(), at);
        }
    }

    /** Three vectors hold each component once in each lane, so two blends and a shuffle gather it. */
    private static void lengthsOfThree(HostOperands o, long first, long end) {
        for (long at = first * LANES; at < end * LANES; at += LANES) {
            FloatVector a = load(o.x(), 3 * at);
            FloatVector b = load(o.x(), 3 * at + (LANES % 3 == 1 ? LANES : 2 * LANES));
            FloatVector c = load(o.x(), 3 * at + (LANES % 3 == 1 ? 2 * LANES : LANES));
            FloatVector x = a.blend(b, THIRD_2).blend(c, THIRD_1).rearrange(COMPONENT_0);
            FloatVector y = a.blend(b, THIRD_0).blend(c, THIRD_2).rearrange(COMPONENT_1);
            FloatVector z = a.blend(b, THIRD_1).blend(c, THIRD_0).rearrange(COMPONENT_2);
            store(x.fma(x, y.fma(y, z.mul(z))).sqrt(), o.out(), at);
        }
    }

    private static VectorMask<Float> everyThirdLane(int first) {
        return VectorMask.fromLong(SPECIES, 0x9249249249249249L << first);
    }

    private static VectorShuffle<Float> component(int index) {
        return VectorShuffle.fromOp(SPECIES, lane -> (3 * lane + index) % LANES);
    }

    /** The Vector API has no f16, but the JIT compiler vectorises conversions between arrays. */
    private static void normalizeHalves(HostOperands o, int length, long first, long end) {
        short[] halves = new short[length];
        float[] floats = new float[length];
        for (long row = first; row < end; row++) {
            MemorySegment.copy(o.x(), ValueLayout.JAVA_SHORT, row * length * Short.BYTES, halves, 0, length);
            normalizeHalves(halves, floats);
            MemorySegment.copy(halves, 0, o.out(), ValueLayout.JAVA_SHORT, row * length * Short.BYTES, length);
        }
    }

    private static void normalizeHalves(short[] halves, float[] floats) {
        for (int i = 0; i < halves.length; i++) {
            floats[i] = Float.float16ToFloat(halves[i]);
        }
        FloatVector squares = FloatVector.zero(SPECIES);
        for (int i = 0; i < floats.length; i += LANES) {
            FloatVector x = FloatVector.fromArray(SPECIES, floats, i);
            squares = x.fma(x, squares);
        }
        float factor = 1 / (float) Math.sqrt(squares.reduceLanes(VectorOperators.ADD));
        for (int i = 0; i < halves.length; i++) {
            halves[i] = Float.floatToFloat16(floats[i] * factor);
        }
    }

    /** A plane's last vector overlaps the one before it, and has sums of its own. */
    private static void normalizeChannels(HostOperands o, long at, int channels, int plane) {
        float[] factors = new float[Math.ceilDiv(plane, LANES) * LANES];
        for (long channel = 0; channel < channels; channel++) {
            addSquares(o.x(), at + channel * plane, plane, factors);
        }
        for (int i = 0; i < factors.length; i++) {
            factors[i] = 1 / (float) Math.sqrt(factors[i]);
        }
        for (long channel = 0; channel < channels; channel++) {
            scalePlane(o, at + channel * plane, plane, factors, Floats.get(o.second(), channel));
        }
    }

    private static void addSquares(MemorySegment from, long at, int plane, float[] sums) {
        for (int i = 0; i < plane; i += LANES) {
            FloatVector x = load(from, at + Math.min(i, plane - LANES));
            x.fma(x, FloatVector.fromArray(SPECIES, sums, i)).intoArray(sums, i);
        }
    }

    private static void scalePlane(HostOperands o, long at, int plane, float[] factors, float scale) {
        for (int i = 0; i < plane; i += LANES) {
            long position = at + Math.min(i, plane - LANES);
            store(
                    load(o.x(), position)
                            .mul(FloatVector.fromArray(SPECIES, factors, i))
                            .mul(scale),
                    o.out(),
                    position);
        }
    }

    private void meanColumns(HostOperands o, int rows, int columns) {
        MemorySegment total = Floats.scratch(columns);
        threads.split(rows, (first, end) -> {
            MemorySegment sums = Floats.scratch(columns);
            for (long row = first; row < end; row++) {
                Floats.accumulate(o.x(), row * columns, sums, columns);
            }
            synchronized (total) {
                Floats.accumulate(sums, 0, total, columns);
            }
        });
        Floats.scale(total, 0, 1f / rows, o.out(), 0, columns);
    }

    /** For one query. Like the other peers, it keeps the rows' numbers too. */
    private void search(Work.Search search, HostOperands o) {
        record Match(float score, long row) {}
        int width = (int) search.corpus().size(1);
        Comparator<Match> worstFirst = Comparator.comparingDouble(Match::score);
        List<Match> all = Collections.synchronizedList(new ArrayList<>());
        threads.split(search.corpus().size(0), (first, end) -> {
            PriorityQueue<Match> best = new PriorityQueue<>(worstFirst);
            for (long row = first; row < end; row++) {
                float score = Floats.dot(o.x(), row * width, o.second(), width);
                if (best.size() < Work.Search.BEST || score > best.element().score()) {
                    best.add(new Match(score, row));
                    if (best.size() > Work.Search.BEST) {
                        best.remove();
                    }
                }
            }
            all.addAll(best);
        });
        all.sort(worstFirst.reversed());
        for (int rank = 0; rank < Work.Search.BEST; rank++) {
            Floats.set(o.out(), rank, all.get(rank).score());
        }
    }

    private static void pool(Work.Pool pool, HostOperands o, long first, long end) {
        int width = pool.width();
        MemorySegment sums = Floats.scratch(width);
        for (long text = first; text < end; text++) {
            sums.fill((byte) 0);
            for (long token = text * pool.tokens(); token < (text + 1) * pool.tokens(); token++) {
                if (o.second().getAtIndex(ValueLayout.JAVA_LONG, token) != 0) {
                    Floats.accumulate(o.x(), token * width, sums, width);
                }
            }
            Floats.scale(sums, 0, 1 / Floats.length(sums, 0, width), o.out(), text * width, width);
        }
    }
}
