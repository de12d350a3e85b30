package io.gatun.imageio;

import io.gatun.Context;
import io.gatun.GatunException;
import io.gatun.internal.op.preprocess.PreprocessPlanner;
import io.gatun.internal.picture.Source;
import io.gatun.internal.picture.batch.Batch;
import io.gatun.ops.Preprocess;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The batches of a job that is too large for one tensor, in order. While the caller works on one, the next are decoded:
 * two, or up to eight that fit in 256 MiB, but no more than fit in a quarter of the memory budget. The caller closes
 * each batch, and the stream.
 *
 * <p>It is for one thread at a time, and one pass. If that thread is interrupted, its iterator throws {@link
 * UncheckedIOException} round an {@link InterruptedIOException}, and gives the same batch when it is next asked.
 */
public final class BatchStream implements Iterable<PreprocessedBatch>, AutoCloseable {
    /** Several batches keep the cores busy while one large photo holds up the first. */
    private static final int MOST_AHEAD = 8;

    private static final long AHEAD_BYTES = 256 << 20;

    private record Pending(int first, List<Source> sources, Future<Batch.Result> result) {}

    private final Context context;
    private final Iterator<Source> sources;
    private final PreprocessPlanner recipe;
    private final int batchSize;
    private final ArrayDeque<Pending> pending = new ArrayDeque<>();

    /** A field, so that none is lost if the sources' iterator throws. */
    private final List<Source> gathered = new ArrayList<>();

    /** Its threads end when idle, so a forgotten stream leaves none. */
    private final ThreadPoolExecutor decoder;

    private int started;
    private boolean iterated;

    BatchStream(Context context, Iterator<Source> sources, Preprocess recipe, int batchSize) {
        if (batchSize < 1) {
            throw new IllegalArgumentException("the batch size is " + batchSize + "; expected 1 or more");
        }
        this.context = context;
        this.sources = sources;
        this.recipe = Handles.planner(recipe);
        this.batchSize = batchSize;
        // Side by side, a batch takes the cores that wait for the last pictures of the one before.
        int atOnce = Handles.engine(context).hasAllCores()
                ? Math.min(3, Runtime.getRuntime().availableProcessors())
                : 1;
        decoder = new ThreadPoolExecutor(
                atOnce,
                atOnce,
                1,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().daemon().name("gatun-stream").factory());
        decoder.allowCoreThreadTimeOut(true);
    }

    /**
     * {@return the batches} One whose files all fail is empty, and has their errors.
     *
     * @throws IllegalStateException if it has been called before
     */
    @Override
    public Iterator<PreprocessedBatch> iterator() {
        if (iterated) {
            throw new IllegalStateException("a stream of batches can be read only once");
        }
        iterated = true;
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                if (decoder.isShutdown()) {
                    throw new IllegalStateException("the stream is closed");
                }
                startUpTo(1);
                return !pending.isEmpty();
            }

            @Override
            public PreprocessedBatch next() {
                if (!hasNext()) {
                    throw new NoSuchElementException("the stream has ended");
                }
                Batch.Result result = awaitFirst(true);
                long bytes = Math.max(result.view().layout().spanBytes(), 1);
                long fitting = context.memory().budgetBytes() / 4 / bytes;
                startUpTo(1 + (int) Math.min(fitting, Math.clamp(AHEAD_BYTES / bytes, 2, MOST_AHEAD)));
                Pending first = pending.removeFirst();
                return new PreprocessedBatch(context, result, first.sources, first.first);
            }
        };
    }

    /** Stops decoding, and frees the batches that were not taken. Closing it again does nothing. */
    @Override
    public void close() {
        decoder.shutdownNow();
        decoder.close();
        for (Pending batch : pending) {
            if (batch.result.state() == Future.State.SUCCESS) {
                Handles.engine(context).free(batch.result.resultNow().view());
            }
        }
        pending.clear();
    }

    private void startUpTo(int batches) {
        while (pending.size() < batches) {
            while (gathered.size() < batchSize && sources.hasNext()) {
                gathered.add(sources.next());
            }
            if (gathered.isEmpty()) {
                return;
            }
            if (started > Integer.MAX_VALUE - gathered.size()) {
                throw new IllegalStateException("a stream takes at most " + Integer.MAX_VALUE + " files; open another");
            }
            pending.add(start(started, List.copyOf(gathered)));
            started += gathered.size();
            gathered.clear();
        }
    }

    private Pending start(int first, List<Source> batch) {
        return new Pending(
                first, batch, decoder.submit(() -> Batch.run(Handles.engine(context), batch, recipe, false)));
    }

    private Batch.Result awaitFirst(boolean mayRetry) {
        try {
            return pending.getFirst().result.get();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new UncheckedIOException(new InterruptedIOException("interrupted"));
        } catch (ExecutionException failure) {
            Pending failed = pending.removeFirst();
            // The caller's own work may have had the memory when this batch was started.
            if (mayRetry
                    && failure.getCause() instanceof GatunException refusal
                    && refusal.reason() == GatunException.Reason.OUT_OF_MEMORY) {
                pending.addFirst(start(failed.first, failed.sources));
                return awaitFirst(false);
            }
            if (failure.getCause() instanceof Error error) {
                throw error;
            }
            throw failure.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failure);
        }
    }
}
