package io.gatun.process;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Tensor;
import io.gatun.ops.Ops;
import java.util.List;
import java.util.stream.Stream;

/** With default settings, drops a thousand results of 10 MB unclosed; then closes a gigabyte at once, and idles. */
final class ForgetfulProgram {
    private static final long MIB = 1 << 20;

    private ForgetfulProgram() {}

    public static void main(String[] arguments) throws Exception {
        try (Context context = Context.open()) {
            Tensor x = context.allocate(DType.U8, 10_000_000);
            Ops.copy(x).close();
            context.finish();
            long atStart = SoakProgram.statusBytes("VmRSS");
            for (int i = 0; i < 1000; i++) {
                Ops.copy(x);
            }
            context.finish();
            long peak = SoakProgram.statusBytes("VmHWM");
            assertTrue(peak < 1_000_000_000, "resident memory peaked at " + peak);

            List<Tensor> held = Stream.generate(() -> Ops.copy(x)).limit(100).toList();
            context.finish();
            held.forEach(Tensor::close);
            assertTrue(context.memory().pooledBytes() > 100 * MIB, context.memory()::toString);
            System.gc();
            // The child's own time limit ends a run in which the memory never comes back.
            while (context.memory().pooledBytes() > 16 * MIB
                    || SoakProgram.statusBytes("VmRSS") > atStart + 100 * MIB) {
                Thread.sleep(200);
            }
            System.out.println("finished: resident memory peaked at " + peak / MIB + " MiB");
        }
    }
}
