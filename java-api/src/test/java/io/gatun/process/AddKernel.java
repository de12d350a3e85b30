package io.gatun.process;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.DeviceKernel;
import io.gatun.Grid;
import io.gatun.Tensor;
import java.util.stream.IntStream;

/** The small job that the child programs give the device. */
final class AddKernel {
    static final int COUNT = 1024;
    static final Grid GRID = Grid.of(COUNT).inGroups(16);
    static final String SOURCE = """
            kernel void add(global const int *in, global int *out, int amount) {
                out[get_global_id(0)] = in[get_global_id(0)] + amount;
            }
            """;

    private AddKernel() {}

    static int[] sequence(int first) {
        return IntStream.range(first, first + COUNT).toArray();
    }

    static void runAndCheck(Context context) {
        runAndCheck(context, context.kernel(SOURCE, "add"));
    }

    static void runAndCheck(Context context, DeviceKernel add) {
        try (Tensor in = context.tensor(sequence(5), COUNT);
                Tensor out = context.allocate(DType.I32, COUNT)) {
            add.launch(GRID, in, out, 37);
            assertArrayEquals(sequence(42), out.toIntArray());
        }
    }
}
