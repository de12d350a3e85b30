package io.gatun.internal.memory;

import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/**
 * A lock for one writer or any number of readers, which no thread takes twice. The JDK's do not serve: one refuses more
 * than 65,535 readers before JDK 25, which virtual threads can be, and the other lets readers starve a writer.
 */
@SuppressWarnings("serial") // It is never serialised.
final class Claim extends AbstractQueuedSynchronizer {
    /** Any other state is the number of readers. */
    private static final int WRITTEN = -1;

    void take(boolean toWrite) {
        if (toWrite) {
            acquire(0);
        } else {
            acquireShared(0);
        }
    }

    void giveBack() {
        releaseShared(0);
    }

    @Override
    protected boolean tryAcquire(int unused) {
        return compareAndSetState(0, WRITTEN);
    }

    @Override
    protected int tryAcquireShared(int unused) {
        for (int readers = getState(); readers != WRITTEN && !hasQueuedPredecessors(); readers = getState()) {
            if (compareAndSetState(readers, readers + 1)) {
                return 1;
            }
        }
        return -1;
    }

    /** Serves a writer too. */
    @Override
    protected boolean tryReleaseShared(int unused) {
        while (true) {
            int state = getState();
            int left = state == WRITTEN ? 0 : state - 1;
            if (compareAndSetState(state, left)) {
                return left == 0;
            }
        }
    }
}
