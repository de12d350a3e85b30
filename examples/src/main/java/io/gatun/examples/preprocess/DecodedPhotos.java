package io.gatun.examples.preprocess;

import io.gatun.imageio.PictureDecoder;
import io.gatun.imageio.Pixels;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Decodes photos on every core, a bounded number ahead of the reader, and hands them over in order. */
final class DecodedPhotos implements AutoCloseable {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    /** Room for a 24-megapixel photo while it is decoded. */
    private static final long HEAP_PER_PHOTO = 200L << 20;

    private final ExecutorService workers =
            Executors.newFixedThreadPool(CORES, Thread.ofPlatform().daemon().factory());
    private final Queue<Future<Pixels>> ahead = new ArrayDeque<>();
    private final Iterator<Path> waiting;
    private final PictureDecoder decoder;

    DecodedPhotos(List<Path> photos, PictureDecoder decoder) {
        this.waiting = photos.iterator();
        this.decoder = decoder;
        for (int i = Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_PER_PHOTO, 1, 2 * CORES); i > 0; i--) {
            startOne();
        }
    }

    /** Returns the next photo, or throws the reason why that one photo cannot be read. */
    Pixels next() throws IOException, InterruptedException {
        try {
            return ahead.remove().get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException unreadable ? unreadable : new IOException(e);
        } finally {
            startOne();
        }
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }

    private void startOne() {
        if (waiting.hasNext()) {
            Path photo = waiting.next();
            ahead.add(workers.submit(() -> decode(photo)));
        }
    }

    private Pixels decode(Path photo) throws IOException {
        if (photo.toString().contains("\n") || photo.toString().contains("\r")) {
            throw new IOException(photo + ": the list of names cannot hold a name with a line break; rename the file");
        }
        try {
            return decoder.decode(photo);
        } catch (OutOfMemoryError e) {
            throw new IOException(photo + ": does not fit in the Java heap; raise it, as in JAVA_OPTS=-Xmx8g", e);
        }
    }
}
