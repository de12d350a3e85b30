package io.gatun.process;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.GatunException;
import io.gatun.Tensor;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * An array's copy and a garbage collection cannot be held open. So this repeats each until a whole warm call has run in
 * the middle of one, and never ends if calls wait for them. It needs a JVM whose explicit collections are concurrent.
 */
final class OverlapProgram {
    private static final int COUNT = 16 << 20;

    /** It makes a collection last, as a chain is slow to trace. */
    @SuppressWarnings("JdkObsolete")
    static final List<Integer> CHAIN = new LinkedList<>(Collections.nCopies(1 << 20, 0));

    private OverlapProgram() {}

    public static void main(String[] arguments) {
        try (Context context = Context.open()) {
            Runnable warmCall = StallsProgram.warmCall(context);
            int[] array = new int[COUNT];
            while (callsDuringACopy(context, array, warmCall) < 2) {}

            context.setMemoryBudget(1 << 20);
            while (!ranDuringACollection(context, warmCall)) {}
            System.out.println("finished");
        }
    }

    /** The calls are counted in two places of the array, so its copy shows how many ended between the two. */
    private static int callsDuringACopy(Context context, int[] array, Runnable warmCall) {
        CompletableFuture<Tensor> copying =
                CompletableFuture.supplyAsync(() -> context.tensor(array, COUNT), Thread.ofPlatform()::start);
        int early = COUNT / 16;
        int late = 3 * early;
        while (!copying.isDone()) {
            warmCall.run();
            array[late] = ++array[early];
        }
        try (Tensor copy = copying.join()) {
            return Math.abs(copy.slice(0, late, late + 1).toIntArray()[0]
                    - copy.slice(0, early, early + 1).toIntArray()[0]);
        }
    }

    /** An allocation that would pass the budget collects once. */
    private static boolean ranDuringACollection(Context context, Runnable warmCall) {
        Thread collector = Thread.ofPlatform()
                .start(() -> assertThrows(GatunException.class, () -> context.allocate(DType.U8, 1 << 20)));
        boolean ran = false;
        while (collector.isAlive()) {
            boolean before = isCollecting(collector);
            warmCall.run();
            context.allocate(DType.F32).close();
            ran |= before && isCollecting(collector);
        }
        return ran;
    }

    private static boolean isCollecting(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("gc"));
    }
}
