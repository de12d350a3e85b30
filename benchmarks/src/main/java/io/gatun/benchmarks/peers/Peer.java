package io.gatun.benchmarks.peers;

import io.gatun.Device;
import io.gatun.benchmarks.latency.CBaseline;
import io.gatun.benchmarks.measure.Devices;
import io.gatun.benchmarks.measure.Threads;
import io.gatun.benchmarks.work.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** Another way to do the rows' work. */
public interface Peer {
    String title();

    /** Whether the peer is another library, and not Gatun's own kernels run in another way. */
    default boolean isRival() {
        return true;
    }

    /** Whether the peer has a natural way to do the row's work. */
    boolean offers(Row row);

    /** Why the peer cannot run here, if it cannot. */
    Optional<String> missing();

    /** The median time, or nothing if the peer failed and has said why. */
    OptionalDouble millis(Row row);

    /** The peers of a device that offer any of {@code rows}. */
    static List<Peer> all(Device device, List<Row> rows, CBaseline baseline) {
        List<Peer> peers = new ArrayList<>();
        if (device.isGpu()) {
            Script torch = new Script(
                    "torch_rows.py",
                    rows.stream().filter(row -> !row.isOfFrames()).toList(),
                    true);
            peers.add(torch.peer("PyTorch eager", row -> !row.isOfFrames()));
            peers.add(torch.peer("torch.compile", row -> !row.isOfFrames()));
        } else {
            peers.addAll(List.of(HostPeer.values()));
            peers.add(new Script("torch_rows.py", rows, false).peer("PyTorch eager", Row::isAfterModel));
            peers.add(new Script("faiss_rows.py", rows, false)
                    .peer("FAISS", row -> row.label().startsWith("search") && row != Row.SEARCH_F16));
            peers.add(new Script("opencv_rows.py", rows, false)
                    .peer("OpenCV+NumPy", row -> row.isOfFrames() && row != Row.NV12_CLIP));
            Script python = new Script("preprocess_rows.py", rows, false);
            peers.add(python.peer("torchvision", Row::isPreprocess));
            // Pillow cannot share one frame among threads.
            peers.add(python.peer(
                    "Pillow", row -> row.isPreprocess() && (row != Row.PREPROCESS || Threads.ALL.count() == 1)));
        }
        peers.add(Devices.isBuiltIn(device) ? new OnPocl() : new RawLaunch(baseline));
        peers.removeIf(peer -> rows.stream().noneMatch(peer::offers));
        return peers;
    }
}
