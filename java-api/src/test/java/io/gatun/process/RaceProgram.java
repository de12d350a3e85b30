package io.gatun.process;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.ops.Axes;
import io.gatun.ops.Ops;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;

/**
 * Sixteen threads, half of them virtual, use and close each other's tensors, arenas and contexts. Every call must give
 * the right result or throw {@link IllegalStateException}. Arguments: the number of contexts, and of steps a thread.
 */
final class RaceProgram {
    private static final int THREADS = 16;

    /** A tensor full of one value, in an arena if it is wrapped. */
    private record Filled(Tensor tensor, float value, Arena arena) {}

    /** A context, and a tensor in it that every thread uses. */
    private record Place(Context context, AtomicReference<Filled> shared) {
        static Place open() {
            Context context = Context.open();
            return new Place(context, new AtomicReference<>(new Filled(context.tensor(new float[8], 8), 0, null)));
        }
    }

    private final AtomicReferenceArray<Place> places;
    private final AtomicInteger right = new AtomicInteger();
    private final AtomicInteger refused = new AtomicInteger();

    private RaceProgram(int contexts) {
        places = new AtomicReferenceArray<>(contexts);
        for (int i = 0; i < contexts; i++) {
            places.set(i, Place.open());
        }
    }

    public static void main(String[] arguments) {
        RaceProgram program = new RaceProgram(Integer.parseInt(arguments[0]));
        int steps = Integer.parseInt(arguments[1]);
        List<CompletableFuture<Void>> threads = new ArrayList<>();
        for (int seed = 0; seed < THREADS; seed++) {
            Random random = new Random(seed * 7919L);
            Thread.Builder builder =
                    seed % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
            threads.add(CompletableFuture.runAsync(() -> program.run(random, steps), builder::start));
        }
        threads.forEach(CompletableFuture::join);
        assertTrue(
                program.right.get() > THREADS * steps / 4, program.right + " right, " + program.refused + " refused");
        System.out.println("finished: " + program.right + " right, " + program.refused + " refused");
    }

    private void run(Random random, int steps) {
        for (int step = 0; step < steps; step++) {
            int index = random.nextInt(places.length());
            try {
                if (random.nextInt(steps) == 0) {
                    replaceContext(index);
                } else {
                    act(places.get(index), random, 8 + 8 * step);
                }
                right.incrementAndGet();
            } catch (IllegalStateException closedOrMapped) {
                refused.incrementAndGet();
            }
            LockSupport.parkNanos(1);
        }
    }

    private void replaceContext(int index) {
        places.getAndSet(index, Place.open()).context().close();
    }

    /** Sizes grow, which is what makes PoCL 3.1 abort when contexts share a program. */
    private static void act(Place place, Random random, int size) {
        Context context = place.context();
        Filled shared = place.shared().get();
        switch (random.nextInt(8)) {
            case 0, 1 -> {
                Filled old = place.shared().getAndSet(fill(context, random, size));
                if (old.arena() != null && random.nextBoolean()) {
                    old.arena().close();
                } else {
                    old.tensor().close();
                }
            }
            case 2, 3 -> {
                try (Tensor mean = Ops.mean(shared.tensor(), Axes.all())) {
                    assertArrayEquals(new float[] {shared.value()}, mean.toFloatArray());
                }
            }
            case 4 -> {
                try (Mapping mapping = random.nextBoolean()
                        ? shared.tensor().map(Access.READ)
                        : shared.tensor().mapShared(Access.READ)) {
                    assertEquals(
                            shared.value(),
                            mapping.segment().get(JAVA_FLOAT, shared.tensor().byteSize() - 4));
                }
            }
            case 5 -> {
                try (Tensor zero = context.allocate(DType.F32)) {
                    Ops.hypotInto(shared.tensor(), zero, shared.tensor());
                }
            }
            case 6 -> {
                float[] values = shared.tensor().toFloatArray();
                assertEquals(shared.value(), values[random.nextInt(values.length)]);
            }
            default -> context.whenDone().join();
        }
    }

    private static Filled fill(Context context, Random random, int size) {
        float[] values = new float[size];
        Arrays.fill(values, random.nextInt(1, 100));
        if (random.nextBoolean()) {
            return new Filled(context.tensor(values, size), values[0], null);
        }
        Arena arena = Arena.ofShared();
        MemorySegment memory = arena.allocateFrom(JAVA_FLOAT, values);
        return new Filled(context.wrap(memory, DType.F32, size), values[0], arena);
    }
}
