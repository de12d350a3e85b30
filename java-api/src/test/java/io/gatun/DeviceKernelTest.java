package io.gatun;

import static io.gatun.testing.Failures.assertFails;
import static io.gatun.testing.Failures.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.gatun.ops.Ops;
import io.gatun.testing.KernelShape;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class DeviceKernelTest {
    private static final String SCALE = """
            kernel void scale(global const float *in, global float *out, float by) {
                out[get_global_id(0)] = in[get_global_id(0)] * by;
            }""";

    private static final String REVERSE = """
            kernel __attribute__((reqd_work_group_size(4, 1, 1)))
            void reverse(global long *p, local long *shared, constant int *c, uchar a, short b, uint i, long l) {
                shared[get_local_id(0)] = p[get_global_id(0)];
                barrier(CLK_LOCAL_MEM_FENCE);
                p[get_global_id(0)] = shared[3 - get_local_id(0)] + c[0] + a + b + i + l;
            }""";

    private final Context context = KernelShape.CPU.context();

    @Test
    void takesTensorsScalarsAndLocalMemory() {
        try (Tensor p = context.tensor(new long[] {0, 1, 2, 3}, 4);
                Tensor c = context.tensor(new int[] {10})) {
            DeviceKernel kernel = context.kernel(REVERSE, "reverse");
            Object[] arguments = {p, DeviceKernel.local(32), c, (byte) 200, (short) -1000, 20_000, 1L << 40};
            kernel.launch(Grid.of(4), arguments);
            long sum = 10 + 200 - 1000 + 20_000 + (1L << 40);
            assertArrayEquals(new long[] {sum + 3, sum + 2, sum + 1, sum}, p.toLongArray());
            assertRefused(() -> kernel.launch(Grid.of(4).inGroups(2), arguments), "requires [4, 1, 1]");
            assertRefused(() -> kernel.launch(Grid.of(6), arguments), "must divide");
            arguments[1] = DeviceKernel.local(1L << 40);
            assertRefused(() -> kernel.launch(Grid.of(4), arguments), "argument 1", "at most");
        }
    }

    @Test
    void takesAlignedDenseViewsAndWorksInPlace() {
        DeviceKernel kernel = context.kernel(SCALE, "scale");
        float[] values = new float[2048];
        values[1024] = 3;
        try (Tensor x = context.tensor(values, 2, 1024)) {
            kernel.launch(Grid.of(1024), x.slice(0, 1, 2), x.slice(0, 0, 1), 2f);
            kernel.launch(Grid.of(2048).inGroups(2), x, x, 10f);
            kernel.launch(Grid.of(0), x, x, 0f);
            assertArrayEquals(new float[] {60, 30}, x.slice(1, 0, 1).toFloatArray());
            Tensor flat = x.reshape(-1);
            assertRefused(
                    () -> kernel.launch(Grid.of(1), flat.slice(0, 1, 2), flat.slice(0, 0, 1), 1f),
                    "multiple of",
                    "not at 4");
            assertRefused(() -> kernel.launch(Grid.of(1), x.permute(1, 0), x, 1f), "dense", "Ops.copy");
            assertRefused(() -> kernel.launch(Grid.of(1), x, x.slice(0, 1, 2), 1f), "overlaps");
        }
    }

    /** PoCL 7 aborts when commands on a buffer follow those on its sub-buffers. */
    @Test
    void viewsAndTheirBaseTakeTurns() {
        DeviceKernel kernel = context.kernel(SCALE, "scale");
        float[] values = new float[3 * 1024];
        Arrays.fill(values, 1);
        try (Tensor x = context.tensor(values, 3, 1024)) {
            Tensor part = x.reshape(-1).slice(0, 1024, 1024 + 64 + 1);
            for (int round = 0; round < 1001; round++) {
                kernel.launch(Grid.of(64), part, part, -1f);
                kernel.launch(Grid.of(values.length), x, x, -1f);
            }
            Arrays.fill(values, -1);
            Arrays.fill(values, 1024, 1024 + 64, 1);
            assertArrayEquals(values, x.toFloatArray());
        }
    }

    @Test
    void takesImages() {
        String source = """
                kernel void twice(read_only image2d_t in, write_only image2d_t out) {
                    int2 at = (int2)(get_global_id(0), get_global_id(1));
                    write_imagef(out, at, read_imagef(in, at) * (1 + at.x));
                }""";
        try (Tensor x = context.tensor(new float[] {1, 2, 3, 4, 5}, 1, 5, 1, 1);
                DeviceImage in = Ops.pack(x);
                DeviceImage out = context.allocateImage(DType.F32, 1, 5, 1, 1)) {
            DeviceKernel kernel = context.kernel(source, "twice");
            kernel.launch(Grid.of(in.width(), in.height()), in, out);
            Ops.unpackInto(out, x);
            assertArrayEquals(new float[] {1, 2, 3, 4, 10}, x.toFloatArray());
            assertRefused(() -> kernel.launch(Grid.of(1, 1), x, out), "argument 0", "DeviceImage");
            assertRefused(() -> context.kernel(SCALE, "scale").launch(Grid.of(1), in, x, 1f), "image", "a Tensor");
        }
    }

    @Test
    void wrongArgumentsAreNamed() {
        DeviceKernel kernel = context.kernel(SCALE, "scale");
        Grid grid = Grid.of(1);
        try (Tensor x = context.allocate(DType.F32, 1);
                Tensor bytes = context.allocate(DType.U8, 4);
                Context other = Context.open()) {
            assertRefused(() -> kernel.launch(grid, x, x), "takes 3 arguments", "float by", "got 2");
            assertRefused(() -> kernel.launch(grid, x, x, 2.0), "argument 2", "Double 2.0", "Float");
            assertRefused(() -> kernel.launch(grid, x, x, x), "argument 2", "tensor");
            assertRefused(() -> kernel.launch(grid, 0L, x, 1f), "argument 0", "a Tensor");
            assertRefused(() -> kernel.launch(grid, null, x, 1f), "argument 0", "null");
            assertRefused(() -> kernel.launch(grid, x, bytes, 1f), "argument 1", "U8[4]", "F32");
            assertRefused(() -> kernel.launch(grid, x, other.allocate(DType.F32, 1), 1f), "another context");
            assertRefused(() -> kernel.launch(Grid.of(1 << 20).inGroups(1 << 20), x, x, 1f), "limit");
            assertRefused(() -> kernel.launch(Grid.of(1L << 50), x, x, 1f), "limit");
        }
        assertRefused(() -> Grid.of(1, 2, 3, 4), "one to three");
        assertRefused(() -> Grid.of(4).inGroups(0), "positive");
    }

    @Test
    void aBuildFailureCarriesTheLogAndLeavesTheContextUsable() {
        assertFails(
                GatunException.class,
                () -> context.kernel("kernel void k() { undeclared_thing = 1; }", "k"),
                "undeclared_thing");
        assertEquals(
                GatunException.Reason.BUILD_FAILED,
                assertThrows(GatunException.class, () -> context.kernel("kernel void k(", "k"))
                        .reason());
        assertRefused(() -> context.kernel(SCALE, "missing"), "missing", "scale");
        try (Tensor x = context.tensor(new float[] {2})) {
            context.kernel(SCALE, "scale").launch(Grid.of(1), x, x, 4f);
            assertArrayEquals(new float[] {8}, x.toFloatArray());
        }
    }
}
