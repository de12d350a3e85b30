package io.gatun.internal.memory;

import io.gatun.internal.driver.Buffer;
import io.gatun.internal.driver.Host;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Set;

/** Returns each tensor's buffer to the pool exactly once: when it is closed, or when it has been forgotten. */
public final class Ownership {
    private static final Cleaner CLEANER = Cleaner.create();

    private final Host host;
    private final Allocator allocator;
    private final Set<Claim> claims = new HashSet<>();

    public Ownership(Host host, Allocator allocator) {
        this.host = host;
        this.allocator = allocator;
    }

    public void track(Storage storage, Buffer buffer) {
        Claim claim = new Claim(storage, buffer);
        claims.add(claim);
        storage.cleanable = CLEANER.register(storage, claim);
    }

    /** Asks for one collection, and does the cleaning itself, since the cleaner's thread would wait for our lock. */
    public void reclaimForgotten() {
        System.gc();
        for (Claim claim : new ArrayList<>(claims)) {
            if (claim.refersTo(null)) {
                claim.run();
            }
        }
    }

    private final class Claim extends PhantomReference<Storage> implements Runnable {
        private final Buffer buffer;

        Claim(Storage storage, Buffer buffer) {
            super(storage, null);
            this.buffer = buffer;
        }

        @Override
        public void run() {
            if (!host.enterIfOpen()) {
                return;
            }
            try {
                if (claims.remove(this)) {
                    allocator.giveBack(buffer);
                }
            } finally {
                host.exit();
            }
        }
    }
}
