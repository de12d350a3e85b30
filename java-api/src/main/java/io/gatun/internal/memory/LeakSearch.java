package io.gatun.internal.memory;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to look for tensors and contexts that were never closed, as the process's memory grows.
 *
 * <p>Only a collection can tell a forgotten tensor from one in use, and a tensor is too small on the heap to prompt one.
 * {@code System.gc()} pauses a program for as long as its whole heap takes, so it is only for one that is known to forget.
 * In any other, short-lived garbage brings the JVM's next young collection forward, and that shows whether it does.
 */
final class LeakSearch {
    /** What a context counts as, for its pool, its kernels and its driver's memory. */
    static final long CONTEXT_BYTES = 32 << 20;

    private static final long FIRST_SEARCH_BYTES = 512 << 20;
    private static final long LEAST_GROWTH_BYTES = 256 << 20;

    /** Forgetting is a habit, so growth in fewer tensors and contexts than this is no sign of it. */
    private static final int SUSPECT_HOLDERS = 16;

    private static final int GARBAGE_PER_FRESH_BYTE = 4;
    private static final int GARBAGE_PIECE_BYTES = 64 << 10;

    static final List<Ownership> OPEN = new CopyOnWriteArrayList<>();

    private static final ReentrantLock LOCK = new ReentrantLock();
    private static final AtomicInteger TENSOR_WARNINGS = new AtomicInteger();
    private static final AtomicInteger CONTEXT_WARNINGS = new AtomicInteger();

    /** Whether anything has been found forgotten since the last search began. */
    private static volatile boolean forgets;

    private static long searchAt = FIRST_SEARCH_BYTES;
    private static long knownHolders;

    /** Cleared by the first collection after the search was due. */
    private static @Nullable WeakReference<Object> canary;

    @SuppressWarnings("UnusedVariable") // It keeps the compiler from leaving the allocation out.
    private static volatile byte @Nullable [] garbage;

    private LeakSearch() {}

    static void foundTensor(Object layout) {
        forgets = true;
        if (TENSOR_WARNINGS.getAndSet(1) == 0) {
            warn("A tensor or image, " + layout + ", was never closed. Gatun reclaims those, but pauses the program for"
                    + " garbage collections to find them. Close each, or make them inside a TensorScope.");
        }
    }

    static void foundContext() {
        forgets = true;
        if (CONTEXT_WARNINGS.getAndSet(1) == 0) {
            warn("A Context was never closed. Gatun reclaims those, but pauses the program for garbage collections to"
                    + " find them. Open one and keep it, or close each.");
        }
    }

    /** Comes before {@code grower} takes fresh memory. Returns whether its pool may have gained some. */
    static boolean beforeGrowth(Ownership grower, long bytes) {
        if (!LOCK.tryLock()) {
            return false;
        }
        try {
            long held = heldBytes();
            knownHolders = Math.min(knownHolders, holders());
            searchAt = forgets ? Math.min(searchAt, grown(held)) : searchAt;
            if (held <= searchAt || (!forgets && holders() - knownHolders < SUSPECT_HOLDERS)) {
                canary = null;
                return false;
            }
            boolean known = forgets;
            if (known) {
                forgets = false;
                // What is idle now has suited no request while all that memory was taken.
                grower.pool.dropIdle();
                System.gc();
            } else if (!hastenCollection(bytes)) {
                return false;
            }
            for (Ownership context : OPEN) {
                context.reclaimCollected();
            }
            if (!known && forgets) {
                // From now on searches come sooner, so most of what this one found would lie idle.
                grower.pool.dropIdle();
            }
            canary = null;
            searchAt = grown(heldBytes());
            knownHolders = holders();
            return true;
        } finally {
            LOCK.unlock();
        }
    }

    /** Makes garbage in proportion to the growth, so that it costs no more than that. Returns whether a collection came. */
    private static boolean hastenCollection(long freshBytes) {
        WeakReference<Object> watched = canary == null ? new WeakReference<>(new Object()) : canary;
        canary = watched;
        long most = GARBAGE_PER_FRESH_BYTE * Math.min(freshBytes, LEAST_GROWTH_BYTES);
        for (long made = 0; made < most && !watched.refersTo(null); made += GARBAGE_PIECE_BYTES) {
            garbage = new byte[(int) Math.min(most - made, GARBAGE_PIECE_BYTES)];
        }
        garbage = null;
        return watched.refersTo(null);
    }

    private static long grown(long held) {
        return held + Math.max(LEAST_GROWTH_BYTES, held / 2);
    }

    private static long heldBytes() {
        long bytes = 0;
        for (Ownership context : OPEN) {
            bytes += CONTEXT_BYTES + context.pool.usage().live();
        }
        return bytes;
    }

    private static long holders() {
        long holders = 0;
        for (Ownership context : OPEN) {
            holders += 1 + context.tensors();
        }
        return holders;
    }

    private static void warn(String message) {
        System.getLogger("io.gatun").log(System.Logger.Level.WARNING, message + " This is reported only once.");
    }
}
