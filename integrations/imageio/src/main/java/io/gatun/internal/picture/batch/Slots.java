package io.gatun.internal.picture.batch;

import io.gatun.internal.geometry.Cut;
import io.gatun.internal.geometry.Rectangle;
import io.gatun.internal.geometry.Size;
import io.gatun.internal.memory.Admission.Worker;
import io.gatun.internal.memory.View;
import io.gatun.internal.op.elementwise.ConvertPlanner;
import io.gatun.internal.op.preprocess.PartsPlanner;
import io.gatun.internal.op.preprocess.PreprocessPlanner;
import io.gatun.internal.picture.Picture;
import io.gatun.internal.picture.Source;
import io.gatun.internal.runtime.LongCall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The result of a batch, with a slot for each picture. Threads fill different slots side by side.
 *
 * @param starts each slot's first index on the result's first axis, and then its length
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Slots(LongCall call, PreprocessPlanner recipe, View result, long[] starts) {
    /** A picture's cuts, and the part of it that they read, and the memory that their launches take. */
    record Piece(int slot, Size size, List<Cut> cuts, Rectangle read, long workingBytes) {}

    /** Where a piece has been decoded to, in bytes. */
    record Decoded(Piece piece, long offset, long rowBytes) {}

    interface Pictures {
        /** Returns null rather than wait for memory, unless it may. */
        <T extends Source.Work> Source.@Nullable Opened<T> open(
                int slot, Worker worker, boolean mayWait, Source.WorkFinder<T> finder) throws IOException;

        boolean readsFiles();

        List<Cut> cutsOf(int slot, Picture picture) throws IOException;

        void fail(int slot, IOException failure);

        void lacksPixels(int slot, IOException cause);

        boolean goesOn();
    }

    Piece piece(int slot, Size size, List<Cut> cuts) {
        Rectangle read = cuts.getFirst().root().read();
        for (Cut cut : cuts) {
            read = read.union(cut.root().read());
        }
        return new Piece(slot, size, cuts, read, recipe.workingBytes(cuts));
    }

    int count() {
        return starts.length - 1;
    }

    /** Fills the slots of some pieces, which are in order, from their pixels. */
    void fill(List<Decoded> pieces, View pixels) {
        long first = starts[pieces.getFirst().piece.slot];
        List<PartsPlanner.Part> parts = new ArrayList<>();
        for (Decoded each : pieces) {
            parts.add(new PartsPlanner.Part(
                    each.piece.size,
                    each.piece.cuts,
                    each.piece.read,
                    each.offset,
                    each.rowBytes,
                    starts[each.piece.slot] - first));
        }
        call.run(new PartsPlanner(recipe, parts), pixels, rows(first, starts[pieces.getLast().piece.slot + 1] - first));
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

    private View rows(long first, long count) {
        return result.unshared(
                first * result.layout().stride(0), result.layout().slice(0, 0, count));
    }
}
