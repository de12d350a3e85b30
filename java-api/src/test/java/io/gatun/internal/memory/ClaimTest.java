package io.gatun.internal.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClaimTest {
    private static final int READERS = 100_000;

    private final Claim claim = new Claim();
    private final List<String> order = new CopyOnWriteArrayList<>();

    @Test
    void aWriterWaitsForAnyNumberOfReadersAndLaterOnesWaitForIt() throws InterruptedException {
        for (int i = 0; i < READERS; i++) {
            claim.take(false);
        }
        List<Thread> waiting = List.of(queue("writer", true), queue("reader", false), queue("reader", false));
        for (int i = 1; i < READERS; i++) {
            claim.giveBack();
        }
        order.add("last reader");
        claim.giveBack();
        for (Thread thread : waiting) {
            thread.join();
        }
        assertEquals(List.of("last reader", "writer", "reader", "reader"), order);
    }

    private Thread queue(String name, boolean toWrite) {
        Thread thread = Thread.ofPlatform().daemon().start(() -> {
            claim.take(toWrite);
            order.add(name);
            claim.giveBack();
        });
        while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
        }
        return thread;
    }
}
