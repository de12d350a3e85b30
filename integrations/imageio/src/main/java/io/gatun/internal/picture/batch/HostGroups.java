package io.gatun.internal.picture.batch;

import io.gatun.DType;
import io.gatun.internal.memory.Admission.Worker;
import io.gatun.internal.memory.View;
import io.gatun.internal.picture.Picture;
import io.gatun.internal.picture.Source;
import io.gatun.internal.picture.Source.Opened;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.runtime.LongCall;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Fills slots with pictures that the host decodes. A thread takes each from its file's bytes on. Where work is queued, a
 * thread's neighbouring pictures share one transfer and one launch.
 */
record HostGroups(Slots slots, Slots.Pictures pictures) {
    private static final int MOST_IN_GROUP = 32;
    private static final long GROUP_BYTES = 16 << 20;

    /** A decoder starts a row at a block's edge, which is at most this far before the piece. */
    private static final int SPARE = 40;

    private record Work(Slots.Piece piece, int spare) implements Source.Work {
        long rowBytes() {
            return 3L * (piece.read().width() + spare);
        }

        long bytes() {
            return Math.ceilDiv(rowBytes() * piece.read().height() + 3L * spare, Layout.ALIGNMENT) * Layout.ALIGNMENT;
        }

        @Override
        public long cost() {
            return bytes() + piece.workingBytes();
        }
    }

    /** Takes the slots to fill, in order. */
    void fill(List<Integer> wanted) throws InterruptedIOException {
        LongCall call = slots.call();
        int run = call.queuesWork() ? Math.clamp(wanted.size() / (2 * call.threads()), 1, MOST_IN_GROUP) : 1;
        call.shareOut(Math.ceilDiv(wanted.size(), run), call.threads(), task -> {
            for (int next = task * run, end = Math.min(next + run, wanted.size()); next < end; ) {
                next += fillGroup(wanted.subList(next, end));
            }
            return pictures.goesOn();
        });
    }

    /** Fills as many of the first slots as have memory at once, and returns how many it has dealt with. */
    private int fillGroup(List<Integer> wanted) throws InterruptedIOException {
        List<Opened<Work>> group = new ArrayList<>();
        int done = 0;
        try {
            long bytes = 0;
            try {
                for (; done < wanted.size() && bytes < GROUP_BYTES; done++) {
                    int slot = wanted.get(done);
                    Opened<Work> file = pictures.open(slot, Worker.HOST, done == 0, picture -> workFor(slot, picture));
                    if (file == null) {
                        break;
                    }
                    group.add(file);
                    bytes += file.work().bytes();
                }
            } catch (InterruptedIOException interrupted) {
                throw interrupted;
            } catch (IOException failure) {
                pictures.fail(wanted.get(done++), failure);
            }
            if (!group.isEmpty()) {
                View pixels = slots.call().allocate(Layout.dense(DType.U8, bytes));
                try {
                    slots.fill(decode(group, pixels), pixels);
                } finally {
                    pixels.storage.close();
                }
            }
            return done;
        } finally {
            group.forEach(Opened::close);
        }
    }

    private Work workFor(int slot, Picture picture) throws IOException {
        Slots.Piece piece = slots.piece(slot, picture.size(), pictures.cutsOf(slot, picture));
        int width = piece.read().width();
        return new Work(piece, width < picture.width() && width > 4 * SPARE ? SPARE : 0);
    }

    /** A picture that fails leaves any bytes in its slot, which is dropped later. */
    private List<Slots.Decoded> decode(List<Opened<Work>> group, View pixels) throws InterruptedIOException {
        List<Slots.Decoded> decoded = new ArrayList<>();
        group.forEach(file -> file.reservation().allocated(file.work().bytes()));
        slots.call().leaveRoom();
        slots.call().write(pixels, memory -> {
            long at = 0;
            for (Opened<Work> file : group) {
                Work work = file.work();
                try {
                    IOException missing = file.picture().decode(memory.asSlice(at), work.piece.read(), work.spare);
                    if (missing != null) {
                        pictures.lacksPixels(work.piece.slot(), missing);
                    }
                } catch (IOException failure) {
                    pictures.fail(work.piece.slot(), failure);
                }
                decoded.add(new Slots.Decoded(work.piece, at + 3L * work.spare, work.rowBytes()));
                at += work.bytes();
                slots.call().requireNotInterrupted();
            }
        });
        return decoded;
    }
}
