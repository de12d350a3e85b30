package io.gatun.internal.memory;

import static io.gatun.internal.memory.Admission.Worker.HOST;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.internal.memory.Admission.Reservation;
import java.io.InterruptedIOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class AdmissionTest {
    @Test
    void smallWorkPassesALargeWaiterOnlyAsFarAsItLeavesItRoom() throws Exception {
        Admission admission = new Admission(() -> 1000);
        Reservation first = admission.reserve(500, HOST, () -> false);
        CountDownLatch waiting = new CountDownLatch(1);
        FutureTask<Reservation> large = new FutureTask<>(() -> admission.reserve(700, HOST, () -> {
            waiting.countDown();
            return false;
        }));
        Thread.ofVirtual().start(large);
        waiting.await();
        assertNotNull(admission.tryReserve(100, HOST));
        assertNull(admission.tryReserve(200, HOST));
        assertFalse(large.isDone());
        first.close();
        assertNotNull(large.get());
    }

    @Test
    void withRoomToSpareWorkWaitsOnlyForWorkOfItsOwnSize() throws Exception {
        Admission admission = new Admission(() -> Long.MAX_VALUE);
        Reservation small = admission.reserve(1 << 20, HOST, () -> false);
        assertNotNull(admission.tryReserve(1L << 40, HOST));
        assertNull(admission.tryReserve(1L << 39, HOST));
        assertNotNull(admission.tryReserve(1 << 20, HOST));
        assertTrue(small.tryResize(2 << 20));
        assertFalse(small.tryResize(1L << 40));
    }

    @Test
    void aCancelledWaitLeavesNothingBehindAndWorkThatIsAloneNeverWaits() throws Exception {
        Admission admission = new Admission(() -> 1000);
        try (Reservation _ = admission.reserve(2000, HOST, () -> true)) {
            assertThrows(InterruptedIOException.class, () -> admission.reserve(900, HOST, () -> true));
        }
        assertNotNull(admission.tryReserve(1000, HOST));
    }
}
