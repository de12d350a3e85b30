package io.gatun.process;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import io.gatun.ops.Axes;
import io.gatun.ops.Normalize;
import io.gatun.ops.Ops;
import io.gatun.ops.Resize;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Mixed operations on ever-new shapes, each read back. Arguments: how many, and "close" or "forget". After the first
 * third, by which the caches and the JIT compiler are full, resident memory must stay flat.
 */
final class SoakProgram {
    private static final int OPERATIONS_PER_ROUND = 5;
    private static final long BUDGET = 32 << 20;
    private static final long MAX_GROWTH_KIB = 16 << 10;

    private SoakProgram() {}

    public static void main(String[] arguments) throws IOException {
        int rounds = Integer.parseInt(arguments[0]) / OPERATIONS_PER_ROUND;
        boolean closes = arguments[1].equals("close");
        Random random = new Random(1);
        long settled = 0;
        try (Context context = Context.open()) {
            context.setMemoryBudget(BUDGET);
            for (int round = 0; round < rounds; round++) {
                round(context, random, closes);
                Context.Memory memory = context.memory();
                assertTrue(memory.liveBytes() + memory.pooledBytes() <= BUDGET, memory::toString);
                settled = round == rounds / 3 ? residentKib() : settled;
            }
            long end = residentKib();
            System.out.println("finished: resident memory went from " + settled + " to " + end + " KiB");
            assertTrue(end - settled < MAX_GROWTH_KIB);
        }
    }

    private static void round(Context context, Random random, boolean closes) {
        int rows = random.nextInt(5, 60);
        int columns = random.nextInt(8, 250);
        float[] threes = new float[rows * columns];
        Arrays.fill(threes, 3);
        try (Arena arena = Arena.ofConfined()) {
            Tensor x = context.tensor(threes, rows, columns);
            Tensor fives = Ops.hypot(x, context.wrap(arena.allocateFrom(JAVA_FLOAT, 4), DType.F32));
            Tensor resized = Ops.resize(fives, Resize.linear(random.nextInt(5, 60), random.nextInt(8, 250)));
            Tensor unit = Ops.normalize(resized, Normalize.over(1));
            Tensor lengths = Ops.length(unit, Axes.of(1));
            Tensor mean = Ops.mean(lengths, Axes.all());
            try (Mapping mapping = mean.map(Access.READ)) {
                assertEquals(1, mapping.segment().get(JAVA_FLOAT, 0), 1e-5);
            }
            if (closes) {
                List.of(x, fives, resized, unit, lengths, mean).forEach(Tensor::close);
            }
        }
    }

    private static long residentKib() throws IOException {
        return statusBytes("VmRSS") >> 10;
    }

    static long statusBytes(String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                .findFirst()
                .orElseThrow();
    }
}
