package io.gatun.internal.program;

import io.gatun.internal.driver.Kernel;
import io.gatun.internal.plan.KernelSpec;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A context's kernels. Gatun's own are a closed set and stay; of the users', those that were least recently used go. A
 * build holds up only the threads that want that very kernel.
 */
public final class KernelCache {
    static final int MAX_KERNELS = 256;

    /** A kernel that is not evicted until each loan of it has been closed. */
    public final class Loan implements AutoCloseable {
        private final ReentrantLock building = new ReentrantLock();
        private @Nullable Kernel kernel;

        /** Guarded by the cache. */
        private long borrowers;

        public Kernel kernel() {
            return Objects.requireNonNull(kernel);
        }

        @Override
        public void close() {
            Loan evicted = giveBack(this);
            if (evicted != null && evicted.kernel != null) {
                evicted.kernel.release();
            }
        }
    }

    private final KernelBuilder builder;
    private final LinkedHashMap<String, Loan> kernels = new LinkedHashMap<>(16, 0.75f, true);
    private int unborrowed;

    public KernelCache(KernelBuilder builder) {
        this.builder = builder;
    }

    /** Finds or builds one of Gatun's own kernels. */
    public Kernel keep(KernelSpec spec) {
        return borrow(spec).kernel();
    }

    public Loan borrow(KernelSpec spec) {
        Loan loan = find(spec.key());
        loan.building.lock();
        try {
            if (loan.kernel == null) {
                loan.kernel = builder.build(spec);
            }
            return loan;
        } catch (RuntimeException | Error failure) {
            loan.close();
            throw failure;
        } finally {
            loan.building.unlock();
        }
    }

    private synchronized Loan find(String key) {
        Loan loan = kernels.get(key);
        if (loan == null) {
            loan = new Loan();
            kernels.put(key, loan);
        } else if (loan.borrowers == 0) {
            unborrowed--;
        }
        loan.borrowers++;
        return loan;
    }

    /** Returns the kernel that is now one too many, if any. */
    private synchronized @Nullable Loan giveBack(Loan loan) {
        if (--loan.borrowers > 0 || ++unborrowed <= MAX_KERNELS) {
            return null;
        }
        Loan oldest = kernels.values().stream()
                .filter(candidate -> candidate.borrowers == 0)
                .findFirst()
                .orElseThrow();
        kernels.values().remove(oldest);
        unborrowed--;
        return oldest;
    }
}
