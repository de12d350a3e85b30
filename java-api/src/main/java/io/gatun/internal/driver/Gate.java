package io.gatun.internal.driver;

import java.util.concurrent.locks.LockSupport;

/** Counts the calls that are inside a context, so that closing can wait for them. Calls do not wait for each other. */
final class Gate {
    private static final long POLL_NANOS = 200_000;

    private final PaddedCounter[] inside = new PaddedCounter[64];
    private volatile boolean shut;

    Gate() {
        for (int i = 0; i < inside.length; i++) {
            inside[i] = new PaddedCounter();
        }
    }

    /** Counts first and looks second, as closing does the reverse: one of the two sees the other. */
    boolean enter() {
        mine().incrementAndGet();
        if (shut) {
            exit();
            return false;
        }
        return true;
    }

    void exit() {
        mine().decrementAndGet();
    }

    boolean isShut() {
        return shut;
    }

    /** Returns whether it was open. */
    synchronized boolean shut() {
        boolean wasOpen = !shut;
        shut = true;
        return wasOpen;
    }

    void awaitEmpty() {
        boolean interrupted = false;
        for (PaddedCounter calls : inside) {
            while (calls.get() > 0) {
                // An interrupted thread does not park, and a virtual one would keep its carrier from those inside.
                interrupted |= Thread.interrupted();
                LockSupport.parkNanos(POLL_NANOS);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private PaddedCounter mine() {
        return inside[(int) Thread.currentThread().threadId() & (inside.length - 1)];
    }
}
