package io.gatun.internal.picture.batch;

import io.gatun.internal.memory.View;
import io.gatun.internal.op.jpeg.JpegPlanner;
import io.gatun.internal.runtime.LongCall;
import java.io.InterruptedIOException;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes some JPEG files on the device, with one upload, a fixed number of launches, and one wait. */
record DeviceDecode(LongCall call, JpegPlanner planner) {
    /** What the host spends on the upload and the launches of a picture that it has decoded, for which threads take turns. */
    private static final long HANDOVER_NANOS = 100_000;

    /** Waking a thread takes about as long as copying this much. */
    private static final long BYTES_PER_THREAD = 1 << 20;

    /** Returns null if the host had better decode them. */
    static @Nullable DeviceDecode of(LongCall call, List<JpegPlanner.Placed> files, long pixelBytes) {
        long longest = 0;
        long all = 0;
        for (JpegPlanner.Placed file : files) {
            longest = Math.max(longest, file.job().hostNanos());
            all += file.job().hostNanos();
        }
        long hostNanos = Math.max(longest, all / call.threads()) + HANDOVER_NANOS * files.size();
        JpegPlanner planner = new JpegPlanner(files, pixelBytes, hostNanos);
        return call.decoding().takes(planner, files.size(), hostNanos) ? new DeviceDecode(call, planner) : null;
    }

    /** Runs {@code next} once the work is queued. Returns the files that the device declined, whose pixels are unspecified. */
    BitSet run(View pixels, Runnable next) throws InterruptedIOException {
        int files = (int) planner.verdicts().size(0);
        int[] words = new int[(int) planner.verdicts().count()];
        View input = call.allocate(planner.input());
        call.decoding().running.incrementAndGet();
        try {
            View verdicts = call.allocate(planner.verdicts());
            try {
                call.write(
                        input,
                        memory -> call.shareOut(files, memory.byteSize() / BYTES_PER_THREAD, file -> {
                            planner.write(file, memory);
                            return true;
                        }));
                call.runOnce(planner, input, verdicts, pixels);
                next.run();
                call.read(verdicts, MemorySegment.ofArray(words));
            } finally {
                verdicts.storage.close();
            }
        } finally {
            call.decoding().running.decrementAndGet();
            input.storage.close();
        }
        BitSet declined = new BitSet();
        for (int word = 0; word < words.length; word++) {
            if (words[word] != 0) {
                declined.set(word / (words.length / files));
            }
        }
        call.decoding().decoded.add(files - declined.cardinality());
        return declined;
    }
}
