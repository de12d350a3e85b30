package io.gatun.process;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.ops.Ops;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** With default settings, drops thousands of large results unclosed; then closes many at once, and idles. */
final class ForgetfulProgram {
    private static final long MIB = 1 << 20;

    private ForgetfulProgram() {}

    public static void main(String[] arguments) throws Exception {
        try (Context context = Context.open()) {
            Tensor x = context.allocate(DType.U8, 40_000_000);
            Ops.copy(x.slice(0, 0, 10_000_000)).close();
            context.finish();
            long atStart = SoakProgram.statusBytes("VmRSS");

            Random random = new Random(1);
            forget(context, x, () -> 10_000_000);
            long peak = forget(context, x, () -> (long) (1_000_000 * Math.pow(40, random.nextDouble())));

            List<Tensor> large = copies(context, x.slice(0, 0, 10_000_000), 100);
            large.forEach(Tensor::close);
            assertTrue(context.memory().pooledBytes() > 100 * MIB, context.memory()::toString);
            System.gc();
            awaitShrinking(context, atStart);

            // These come from the C library's heap, which keeps what is freed below a block that is still in use.
            List<Tensor> small = copies(context, x.slice(0, 0, 100_000), 4000);
            small.subList(0, small.size() - 1).forEach(Tensor::close);
            awaitShrinking(context, atStart);
            small.getLast().close();
            System.out.println("finished: resident memory peaked at " + peak / MIB + " MiB");
        }
    }

    private static long forget(Context context, Tensor x, LongSupplier bytes) throws IOException {
        for (int i = 0; i < 1000; i++) {
            Ops.copy(x.slice(0, 0, bytes.getAsLong()));
        }
        context.finish();
        long peak = SoakProgram.statusBytes("VmHWM");
        assertTrue(peak < 1_000_000_000, "resident memory peaked at " + peak);
        return peak;
    }

    private static List<Tensor> copies(Context context, Tensor x, int count) {
        List<Tensor> copies = Stream.generate(() -> Ops.copy(x)).limit(count).toList();
        context.finish();
        return copies;
    }

    /** The child's own time limit ends a run in which the memory never comes back. */
    private static void awaitShrinking(Context context, long atStart) throws Exception {
        while (context.memory().pooledBytes() > 16 * MIB || SoakProgram.statusBytes("VmRSS") > atStart + 150 * MIB) {
            Thread.sleep(200);
        }
    }
}
