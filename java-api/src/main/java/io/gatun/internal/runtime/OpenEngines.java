package io.gatun.internal.runtime;

import io.gatun.GatunException;
import io.gatun.internal.driver.Host;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Drains the open contexts when the JVM exits, since a driver that is still compiling crashes in the C library's exit.
 * The hook is registered only while a context is open, so that it does not pin our class loader.
 */
final class OpenEngines {
    /** A kernel that never ends must not keep the JVM from ending. */
    private static final Duration MAX_DRAIN = Duration.ofSeconds(20);

    private static final ReentrantLock LOCK = new ReentrantLock();
    private static final List<Host> OPEN = new ArrayList<>();
    private static @Nullable Thread hook;
    private static volatile boolean exiting;

    private OpenEngines() {}

    /** Once this is true, calls wait for their own work: other hooks may go on using their contexts. */
    static boolean isExiting() {
        return exiting;
    }

    static void add(Host host) {
        LOCK.lock();
        try {
            OPEN.add(host);
            if (hook == null) {
                hook = new Thread(new Hook(), "gatun-exit");
                Runtime.getRuntime().addShutdownHook(hook);
            }
        } catch (IllegalStateException alreadyExiting) {
            exiting = true;
        } finally {
            LOCK.unlock();
        }
    }

    static void remove(Host host) {
        LOCK.lock();
        try {
            OPEN.remove(host);
            if (OPEN.isEmpty() && hook != null) {
                Runtime.getRuntime().removeShutdownHook(hook);
                hook = null;
            }
        } catch (IllegalStateException alreadyExiting) {
            exiting = true;
        } finally {
            LOCK.unlock();
        }
    }

    private static void drain(Host host) {
        try {
            host.finishOrAwaitRelease();
        } catch (GatunException failure) {
            // Nobody is left to read the result.
        }
    }

    private static final class Hook implements Runnable {
        @Override
        public void run() {
            exiting = true;
            List<Host> hosts;
            LOCK.lock();
            try {
                hosts = List.copyOf(OPEN);
            } finally {
                LOCK.unlock();
            }
            try {
                Thread.ofPlatform()
                        .daemon()
                        .start(() -> hosts.forEach(OpenEngines::drain))
                        .join(MAX_DRAIN);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
