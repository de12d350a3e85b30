package io.gatun.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Grid;
import io.gatun.Tensor;
import io.gatun.ops.Ops;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Holds a launch on wrapped memory and a build open for as long as it likes, with further threads waiting behind them,
 * and meanwhile makes warm calls, on that context and another. Anything that stalls those never ends. Its argument is
 * the kind of all these threads.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each is in STARTED.
final class StallsProgram {
    private static final String SPIN = """
            kernel void spin(volatile global int *flags) {
                flags[0] = 1;
                while (flags[1] == 0) {}
            }""";

    private static final List<CompletableFuture<Void>> STARTED = new ArrayList<>();
    private static Thread.Builder threads;

    private StallsProgram() {}

    public static void main(String[] arguments) throws Exception {
        threads = arguments[0].equals("virtual")
                ? Thread.ofVirtual()
                : Thread.ofPlatform().daemon();
        Context context = Context.open();
        Tensor three = context.tensor(new float[] {3});
        Tensor four = context.tensor(new float[] {4});
        Runnable warmCall = warmCall(context);
        Context other = Context.open();
        Runnable warmCallElsewhere = warmCall(other);

        try (OutputStream header = holdBuild(context)) {
            start(warmCall).join();
            start(warmCallElsewhere).join();
            header.write('\n');
        }
        STARTED.forEach(CompletableFuture::join);

        // Work that is long done must not count as a backlog.
        for (int i = 0; i < 1000; i++) {
            warmCall.run();
        }
        MemorySegment flags = holdLaunch(context);
        start(warmCallElsewhere).join();
        Tensor pending = CompletableFuture.supplyAsync(() -> Ops.hypot(three, four), threads::start)
                .join();
        waitInBackground(() -> assertArrayEquals(new float[] {5}, pending.toFloatArray()));
        for (int i = 0; i < 40; i++) {
            start(context::finish);
        }
        waitInBackground(context::finish);
        start(() -> {
                    Ops.hypot(pending, four).close();
                    context.allocate(DType.U8, 1 << 20).close();
                    context.memory();
                })
                .join();
        waitInBackground(() -> {
            Tensor out = context.allocate(DType.F32);
            for (int i = 0; i < 3000; i++) {
                Ops.hypotInto(three, four, out);
            }
        });
        start(() -> flags.setAtIndex(JAVA_INT, 1, 1));
        STARTED.forEach(CompletableFuture::join);
        other.close();
        closeWhileInterrupted(context);
        System.out.println("finished");
    }

    /** Closing waits for the call that is inside, which needs the carrier to get out. */
    private static void closeWhileInterrupted(Context context) throws InterruptedException {
        MemorySegment flags = holdLaunch(context);
        waitInBackground(() -> {
            Thread.currentThread().interrupt();
            context.close();
            assertTrue(Thread.interrupted());
        });
        flags.setAtIndex(JAVA_INT, 1, 1);
        STARTED.forEach(CompletableFuture::join);
    }

    /** Returns a call with its result checked, which has been made once. */
    static Runnable warmCall(Context context) {
        Tensor three = context.tensor(new float[] {3});
        Tensor four = context.tensor(new float[] {4});
        Tensor out = context.allocate(DType.F32);
        Runnable call = () -> {
            Ops.hypotInto(three, four, out);
            assertArrayEquals(new float[] {5}, out.toFloatArray());
        };
        call.run();
        return call;
    }

    /** The compiler includes a pipe, and so waits until the returned stream is closed. */
    private static OutputStream holdBuild(Context context) throws Exception {
        Path header = Path.of("slow.h").toAbsolutePath();
        assertEquals(0, new ProcessBuilder("mkfifo", header.toString()).start().waitFor());
        start(() -> context.kernel("#include \"" + header + "\"\nkernel void slow(global int *p) {}", "slow"));
        OutputStream pipe = Files.newOutputStream(header);
        // A driver may read it again.
        Files.move(Files.createFile(Path.of("empty.h")), header, StandardCopyOption.ATOMIC_MOVE);
        return pipe;
    }

    /** The launch runs until the second flag is set. Its arena is confined to the thread that makes it. */
    private static MemorySegment holdLaunch(Context context) throws InterruptedException {
        CompletableFuture<Long> address = new CompletableFuture<>();
        start(() -> {
            MemorySegment flags = Arena.ofConfined().allocate(4096, 4096);
            address.complete(flags.address());
            context.kernel(SPIN, "spin").launch(Grid.of(1), context.wrap(flags, DType.I32, 1024));
        });
        MemorySegment flags = MemorySegment.ofAddress(address.join()).reinterpret(8);
        while (flags.get(JAVA_INT, 0) == 0) {
            Thread.sleep(1);
        }
        return flags;
    }

    /** Gives the work time to reach its wait. If it is slower than that, the run shows less, but still passes. */
    private static void waitInBackground(Runnable work) throws InterruptedException {
        CompletableFuture<Void> waiting = start(work);
        Thread.sleep(200);
        assertFalse(waiting.isDone(), waiting::toString);
    }

    private static CompletableFuture<Void> start(Runnable work) {
        STARTED.add(CompletableFuture.runAsync(work, threads::start));
        return STARTED.getLast();
    }
}
