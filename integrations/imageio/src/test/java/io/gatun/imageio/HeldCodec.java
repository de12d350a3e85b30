package io.gatun.imageio;

import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.Codec;
import io.gatun.internal.picture.codec.FormatReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A format that joins as another module's would, and whose decodes last until a test lets them end. */
public final class HeldCodec extends Codec {
    private static final List<Hold> HOLDS = new CopyOnWriteArrayList<>();

    public HeldCodec() {
        super("HELD", "HELD", file -> new Reader(HOLDS.get(file.getInt(4)), file.getInt(8), file.getInt(12)));
    }

    static final class Hold {
        final Semaphore started = new Semaphore(0);
        final Semaphore mayEnd = new Semaphore(0);
        final Set<Thread> threads = ConcurrentHashMap.newKeySet();
        final AtomicInteger decodes = new AtomicInteger();

        /** A picture of more than a megapixel turns out to be damaged. */
        byte[] file(int width, int height) {
            HOLDS.add(this);
            return ByteBuffer.allocate(Math.max(width * height / 200, 16))
                    .put(TestFiles.text("HELD"))
                    .putInt(HOLDS.indexOf(this))
                    .putInt(width)
                    .putInt(height)
                    .array();
        }

        Hold open() {
            mayEnd.release(1_000_000);
            return this;
        }
    }

    private record Reader(Hold hold, int width, int height) implements FormatReader {
        @Override
        public void paint(Canvas canvas) throws IOException {
            hold.decodes.incrementAndGet();
            hold.threads.add(Thread.currentThread());
            hold.started.release();
            // Like a real decode, and unlike a semaphore's own wait, this leaves the interrupt flag alone.
            while (!hold.mayEnd.tryAcquire()) {
                LockSupport.parkNanos(100_000);
            }
            if (width * height > 1_000_000) {
                throw new IOException("too late");
            }
            canvas.fill(0xffffff);
        }
    }
}
