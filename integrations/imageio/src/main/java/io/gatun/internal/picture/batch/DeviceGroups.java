package io.gatun.internal.picture.batch;

import io.gatun.DType;
import io.gatun.internal.memory.Admission.Worker;
import io.gatun.internal.memory.View;
import io.gatun.internal.op.jpeg.JpegJob;
import io.gatun.internal.op.jpeg.JpegPlanner;
import io.gatun.internal.picture.Picture;
import io.gatun.internal.picture.Source;
import io.gatun.internal.picture.Source.Opened;
import io.gatun.internal.plan.Layout;
import io.gatun.internal.runtime.LongCall;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * Fills slots with the JPEG files that a GPU decodes, as many at once as have memory. It reports no failure: any file
 * that it cannot open or decode is left to the host, so that errors are the same on every device.
 */
final class DeviceGroups {
    private static final int MOST_IN_GROUP = 256;
    private static final long GROUP_BYTES = 4L << 30;

    private record Work(Slots.Piece piece, JpegJob job) implements Source.Work {
        /** Rows start at whole words, which a kernel writes faster. */
        long rowBytes() {
            return 3L * Math.ceilDiv(piece.read().width(), 4) * 4;
        }

        long bytes() {
            return rowBytes() * piece.read().height();
        }

        @Override
        public long cost() {
            return bytes() + job.workingBytes() + piece.workingBytes();
        }
    }

    private final Slots slots;
    private final Slots.Pictures pictures;
    private final LongCall call;
    private final Set<Integer> forHost = ConcurrentHashMap.newKeySet();

    DeviceGroups(Slots slots, Slots.Pictures pictures) {
        this.slots = slots;
        this.pictures = pictures;
        call = slots.call();
    }

    /** Returns the slots that are left for the host, in order. */
    List<Integer> fill() throws InterruptedIOException {
        List<Integer> waiting = new ArrayList<>();
        int next = 0;
        while (call.decoding().isPossible() && (next < slots.count() || !waiting.isEmpty())) {
            while (next < slots.count() && waiting.size() < MOST_IN_GROUP) {
                waiting.add(next++);
            }
            NavigableMap<Integer, Opened<Work>> group = new ConcurrentSkipListMap<>();
            try {
                open(waiting, group);
                if (!group.isEmpty()) {
                    decode(List.copyOf(group.values()));
                }
            } finally {
                group.values().forEach(Opened::close);
            }
            waiting.removeIf(slot -> group.containsKey(slot) || forHost.contains(slot));
        }
        forHost.addAll(waiting);
        return IntStream.concat(forHost.stream().mapToInt(slot -> slot).sorted(), IntStream.range(next, slots.count()))
                .boxed()
                .toList();
    }

    /** Only the first may wait for memory, since nothing is held then. */
    private void open(List<Integer> waiting, NavigableMap<Integer, Opened<Work>> group) throws InterruptedIOException {
        AtomicLong room = new AtomicLong(Math.min(call.largestBuffer(), GROUP_BYTES));
        LongCall.Task task = index -> {
            int slot = waiting.get(index);
            try {
                Opened<Work> file = pictures.open(slot, Worker.DEVICE, index == 0, picture -> workFor(slot, picture));
                if (file != null && room.addAndGet(-file.work().cost()) >= 0) {
                    group.put(slot, file);
                    return true;
                }
                if (file != null) {
                    file.close();
                }
                return false;
            } catch (InterruptedIOException interrupted) {
                throw interrupted;
            } catch (IOException notForDevice) {
                forHost.add(slot);
                return true;
            }
        };
        if (task.run(0)) {
            call.shareOut(waiting.size() - 1, pictures.readsFiles() ? call.threads() : 1, index -> task.run(index + 1));
        } else {
            forHost.add(waiting.getFirst());
        }
    }

    private Work workFor(int slot, Picture picture) throws IOException {
        Slots.Piece piece = slots.piece(slot, picture.size(), pictures.cutsOf(slot, picture));
        return new Work(piece, picture.jobForDevice(piece.read()));
    }

    private void decode(List<Opened<Work>> group) throws InterruptedIOException {
        List<JpegPlanner.Placed> files = new ArrayList<>();
        List<Slots.Decoded> pieces = new ArrayList<>();
        long bytes = 0;
        for (Opened<Work> file : group) {
            Work work = file.work();
            files.add(new JpegPlanner.Placed(work.job, bytes, work.rowBytes()));
            pieces.add(new Slots.Decoded(work.piece, bytes, work.rowBytes()));
            bytes += work.bytes();
        }
        DeviceDecode decode = DeviceDecode.of(call, files, bytes);
        BitSet declined = new BitSet();
        if (decode == null) {
            declined.set(0, group.size());
        } else {
            View pixels = call.allocate(Layout.dense(DType.U8, bytes));
            try {
                group.forEach(file -> file.reservation().allocated(file.work().bytes()));
                call.leaveRoom();
                // The resize does not wait for the verdicts: the host fills the slots of declined files again.
                declined = decode.run(pixels, () -> slots.fill(pieces, pixels));
            } finally {
                pixels.storage.close();
            }
        }
        declined.stream().forEach(file -> forHost.add(pieces.get(file).piece().slot()));
    }
}
