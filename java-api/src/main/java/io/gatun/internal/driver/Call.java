package io.gatun.internal.driver;

import io.gatun.GatunException;
import io.gatun.GatunException.Reason;
import io.gatun.bindings.gatun_h;
import org.jspecify.annotations.Nullable;

/**
 * The native memory of one downcall: its error text, its out-parameter and its launch. A thread borrows one for the
 * call, and nearly always the same one, so that threads share no cache line.
 */
final class Call implements AutoCloseable {
    /** Filled on demand. If two threads fill a place at once, one's call is simply not kept. */
    private static final @Nullable Call[] KEPT = new Call[256];

    final Block error = new Block(gatun_h.sizeof_gatun_error());
    final Block out = new Block(Long.BYTES);
    final Block launch = new Block(gatun_h.sizeof_gatun_launch());

    private final PaddedCounter borrowed = new PaddedCounter();

    private Call() {}

    static Call borrow() {
        for (int tried = 0; tried < KEPT.length; tried++) {
            int place = (int) (Thread.currentThread().threadId() + tried) & (KEPT.length - 1);
            Call call = KEPT[place];
            if (call == null) {
                call = new Call();
                KEPT[place] = call;
            }
            if (call.borrowed.get() == 0 && call.borrowed.compareAndSet(0, 1)) {
                return call;
            }
        }
        return new Call();
    }

    /** Throws the message that a failed call left. */
    void check(int status) {
        if (status == gatun_h.GATUN_INVALID_ARGUMENT()) {
            throw new IllegalArgumentException(message());
        }
        if (status != gatun_h.GATUN_OK()) {
            throw new GatunException(reason(status), message());
        }
    }

    String message() {
        return error.getString(0);
    }

    private static Reason reason(int status) {
        if (status == gatun_h.GATUN_OUT_OF_MEMORY()) {
            return Reason.OUT_OF_MEMORY;
        }
        if (status == gatun_h.GATUN_BUILD_FAILED()) {
            return Reason.BUILD_FAILED;
        }
        return status == gatun_h.GATUN_DEVICE_FAILED() ? Reason.DEVICE_FAILED : Reason.NO_DEVICE;
    }

    @Override
    public void close() {
        borrowed.lazySet(0);
    }
}
