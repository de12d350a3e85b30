package io.gatun.benchmarks.measure;

import io.gatun.Context;
import io.gatun.DeviceKernel;
import io.gatun.Grid;
import io.gatun.Tensor;
import io.gatun.benchmarks.work.Work;
import io.gatun.ops.Ops;
import org.jspecify.annotations.Nullable;

/** The baseline kernel, in the shape that suits the device. The built-in device takes no kernels, and uses its own copy. */
public final class PlainCopy {
    private static final int GPU_GROUP = 256;

    private static final String GPU_SOURCE = """
            kernel void plain_copy(global const float4 *restrict in, long from, global float4 *restrict out, long to,
                                   int floats) {
                out[to / 4 + get_global_id(0)] = in[from / 4 + get_global_id(0)];
            }""";

    private static final String CPU_SOURCE = """
            kernel void plain_copy(global const float16 *restrict in, long from, global float16 *restrict out, long to,
                                   int floats) {
                in += (from + get_global_id(0) * floats) / 16;
                out += (to + get_global_id(0) * floats) / 16;
                for (int i = 0; i < floats / 16; i++) {
                    out[i] = in[i];
                }
            }""";

    private final boolean gpu;
    private final @Nullable DeviceKernel kernel;

    public PlainCopy(Context context) {
        gpu = context.device().isGpu();
        kernel = Devices.isBuiltIn(context.device())
                ? null
                : context.kernel(gpu ? GPU_SOURCE : CPU_SOURCE, "plain_copy");
    }

    /** A launch that copies {@code count} floats: a multiple of {@link Work.Copy#PIECE}, or of 16 up to 1024. */
    public Runnable launch(Tensor in, long from, Tensor out, long to, long count) {
        if (kernel == null) {
            Tensor source = in.reshape(in.elementCount()).slice(0, from, from + count);
            Tensor target = out.reshape(out.elementCount()).slice(0, to, to + count);
            return () -> Ops.copyInto(source, target);
        }
        int perItem = gpu ? 4 : (int) Math.min(count, Work.Copy.PIECE);
        long items = count / perItem;
        Grid grid = Grid.of(items).inGroups(gpu ? Math.min(items, GPU_GROUP) : 1);
        return () -> kernel.launch(grid, in, from, out, to, perItem);
    }
}
