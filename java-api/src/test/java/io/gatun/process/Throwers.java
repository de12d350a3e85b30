package io.gatun.process;

import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Threads that keep causing the errors that HotSpot detects through SIGSEGV and SIGFPE. */
final class Throwers {
    /** Compiled code that has often thrown tests for the cause, and raises no signal any more. */
    static final String[] KEEP_INTERPRETED = {
        "-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude," + Throwers.class.getName() + "::*"
    };

    private static final int THREADS = 4;
    private static volatile int[] missing;
    private static volatile int zero;

    private Throwers() {}

    /** Returns once all are throwing. They go on until the process ends, and halt it if an error fails to appear. */
    static void start() throws InterruptedException {
        CountDownLatch throwing = new CountDownLatch(THREADS);
        for (int i = 0; i < THREADS; i++) {
            Thread.ofPlatform()
                    .daemon()
                    .stackSize(200 << 10)
                    .uncaughtExceptionHandler((thread, failure) -> {
                        failure.printStackTrace();
                        Runtime.getRuntime().halt(1);
                    })
                    .start(() -> {
                        while (true) {
                            throwEach();
                            throwing.countDown();
                            // Far shorter than a driver's handlers would be in place, yet it leaves the driver a core.
                            LockSupport.parkNanos(1_000_000);
                        }
                    });
        }
        throwing.await();
    }

    static void throwEach() {
        assertThrows(NullPointerException.class, () -> zero = missing.length);
        assertThrows(ArithmeticException.class, () -> zero = 7 / zero);
        assertThrows(StackOverflowError.class, Throwers::recurse);
    }

    @SuppressWarnings("InfiniteRecursion")
    private static void recurse() {
        recurse();
    }
}
