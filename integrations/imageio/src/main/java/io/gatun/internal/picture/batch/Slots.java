package io.gatun.internal.picture.batch;

import io.gatun.DType;
import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Rectangle;
import io.gatun.internal.memory.View;
import io.gatun.internal.op.elementwise.ConvertPlanner;
import io.gatun.internal.op.preprocess.CutPlanner;
import io.gatun.internal.op.preprocess.PreprocessPlanner;
import io.gatun.internal.picture.Picture;
import io.gatun.internal.picture.Source;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.runtime.LongCall;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The result of a batch, with a slot for each picture. Threads fill slots side by side, each from the file's bytes on. Where
 * work is queued, a thread's neighbouring pictures share one transfer and one launch.
 *
 * @param starts each slot's first index on the result's first axis, and then its length
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Slots(LongCall call, PreprocessPlanner recipe, View result, long[] starts) {
    private static final int MOST_IN_GROUP = 32;
    private static final long GROUP_BYTES = 16 << 20;

    /** A picture's cuts, and where the part of it that they read is decoded to. */
    record Part(List<Cut> cuts, Rectangle read, int spare) {
        /** A decoder starts a row at a block's edge, which is at most this far before the part. */
        private static final int SPARE = 40;

        static Part of(List<Cut> cuts, Picture picture) {
            Rectangle read = cuts.getFirst().read();
            for (Cut cut : cuts) {
                read = read.union(cut.read());
            }
            return new Part(cuts, read, read.width() < picture.width() && read.width() > 4 * SPARE ? SPARE : 0);
        }

        long rowBytes() {
            return 3L * (read.width() + spare);
        }

        long bytes() {
            return Math.ceilDiv(rowBytes() * read.height() + 3L * spare, Layout.ALIGNMENT) * Layout.ALIGNMENT;
        }

        /** The pixels, and what the launches take. */
        long cost() {
            return bytes() + cuts.stream().mapToLong(CutPlanner::workingBytes).sum();
        }
    }

    record Entry(Source.Opened file, Part part) {}

    interface Pictures {
        /** Returns null rather than wait for memory, unless it may. */
        @Nullable
        Entry open(int slot, boolean mayWait) throws IOException;

        void fail(int slot, IOException failure);

        boolean goesOn();
    }

    void fill(Pictures pictures) throws InterruptedIOException {
        int count = starts.length - 1;
        int run = call.queuesWork() ? Math.clamp(count / (2 * call.threads()), 1, MOST_IN_GROUP) : 1;
        call.shareOut(Math.ceilDiv(count, run), task -> {
            for (int slot = task * run, end = Math.min(slot + run, count); slot < end; ) {
                slot = fillGroup(pictures, slot, end);
            }
            return pictures.goesOn();
        });
    }

    /** Moves the slots that are kept to the front, and returns them, as a copy could double the memory. */
    View compact(IntPredicate kept) {
        long length = 0;
        for (int slot = 0; slot + 1 < starts.length; slot++) {
            long rows = kept.test(slot) ? starts[slot + 1] - starts[slot] : 0;
            // No piece may overlap its own copy.
            for (long done = 0, gap = starts[slot] - length; gap > 0 && done < rows; done += gap) {
                long piece = Math.min(gap, rows - done);
                call.run(
                        new ConvertPlanner(result.layout().type()),
                        rows(starts[slot] + done, piece),
                        rows(length + done, piece));
            }
            length += rows;
        }
        return new View(result.storage, 0, result.layout().slice(0, 0, length));
    }

    /** Fills as many slots from {@code first} on as have memory at once. Returns the next. */
    private int fillGroup(Pictures pictures, int first, int end) throws InterruptedIOException {
        List<Entry> group = new ArrayList<>();
        int next = first;
        try {
            long bytes = 0;
            try {
                for (Entry entry;
                        next < end && bytes < GROUP_BYTES && (entry = pictures.open(next, next == first)) != null;
                        next++) {
                    group.add(entry);
                    bytes += entry.part.bytes();
                }
            } catch (InterruptedIOException interrupted) {
                throw interrupted;
            } catch (IOException failure) {
                pictures.fail(next++, failure);
            }
            if (!group.isEmpty()) {
                View pixels = call.allocate(Layout.dense(DType.U8, bytes));
                try {
                    decode(pictures, first, group, pixels);
                    launch(first, group, pixels);
                } finally {
                    pixels.storage.close();
                }
            }
            return next;
        } finally {
            group.forEach(entry -> entry.file.close());
        }
    }

    /** A picture that fails leaves any bytes in its slot, which is dropped later. */
    private void decode(Pictures pictures, int first, List<Entry> group, View pixels) throws InterruptedIOException {
        group.forEach(entry -> entry.file.reservation().allocated(entry.part.bytes()));
        call.leaveRoom();
        call.write(pixels, memory -> {
            long at = 0;
            for (int i = 0; i < group.size(); at += group.get(i++).part.bytes()) {
                try {
                    Part part = group.get(i).part;
                    group.get(i).file.picture().decode(memory.asSlice(at), part.read, part.spare);
                } catch (IOException failure) {
                    pictures.fail(first + i, failure);
                }
                call.requireNotInterrupted();
            }
        });
    }

    private void launch(int first, List<Entry> group, View pixels) {
        List<View> operands = new ArrayList<>();
        long at = 0;
        for (Entry entry : group) {
            long row = entry.part.rowBytes();
            for (Cut cut : entry.part.cuts) {
                Rectangle read = cut.read().within(entry.part.read);
                Layout layout =
                        new Layout(DType.U8, new long[] {read.height(), read.width(), 3}, new long[] {row, 3, 1}, true);
                operands.add(new View(
                        pixels.storage, at + read.top() * row + 3L * (entry.part.spare + read.left()), layout));
            }
            at += entry.part.bytes();
        }
        operands.add(rows(starts[first], starts[first + group.size()] - starts[first]));
        call.run(recipe.of(group.stream().map(entry -> entry.part.cuts).toList()), operands.toArray(new View[0]));
    }

    private View rows(long first, long count) {
        return result.unshared(
                first * result.layout().stride(0), result.layout().slice(0, 0, count));
    }
}
