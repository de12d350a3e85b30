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
import io.gatun.internal.runtime.Engine;
import io.gatun.internal.runtime.LongCall;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one picture into a tensor. */
public final class WholePicture {
    private record Work(JpegJob job, long cost) implements Source.Work {}

    private interface Filler {
        /** Returns whether it did. */
        boolean fill(View pixels) throws IOException;
    }

    private WholePicture() {}

    public static View read(Engine engine, Source source) throws IOException {
        try (LongCall call = new LongCall(engine)) {
            View pixels = call.decoding().isPossible() ? onDevice(call, source) : null;
            return pixels == null ? onHost(call, source) : pixels;
        } catch (IOException failure) {
            throw source.explain(failure);
        }
    }

    private static View onHost(LongCall call, Source source) throws IOException {
        try (Opened<Source.Work> file =
                Objects.requireNonNull(Batch.open(call, source, 0, Worker.HOST, true, Picture::readingWhole))) {
            return Objects.requireNonNull(tensor(call, file, pixels -> {
                call.write(
                        pixels,
                        memory -> file.picture().decode(memory, file.picture().whole(), 0));
                return true;
            }));
        }
    }

    /** Returns null to leave the picture, and any error, to the host. */
    private static @Nullable View onDevice(LongCall call, Source source) throws InterruptedIOException {
        try (Opened<Work> file =
                Objects.requireNonNull(Batch.open(call, source, 0, Worker.DEVICE, true, WholePicture::workFor))) {
            long row = 3L * file.picture().width();
            long bytes = row * file.picture().height();
            DeviceDecode decode = file.work().cost > call.largestBuffer()
                    ? null
                    : DeviceDecode.of(call, List.of(new JpegPlanner.Placed(file.work().job, 0, row)), bytes);
            return decode == null
                    ? null
                    : tensor(
                            call,
                            file,
                            pixels -> decode.run(new View(pixels.storage, 0, Layout.dense(DType.U8, bytes)), () -> {})
                                    .isEmpty());
        } catch (InterruptedIOException interrupted) {
            throw interrupted;
        } catch (IOException notForDevice) {
            return null;
        }
    }

    private static Work workFor(Picture picture) throws IOException {
        JpegJob job = picture.jobForDevice(picture.whole());
        return new Work(job, picture.readingWhole().cost() + job.workingBytes());
    }

    private static @Nullable View tensor(LongCall call, Opened<?> file, Filler filler) throws IOException {
        View pixels = call.allocate(
                Layout.dense(DType.U8, file.picture().height(), file.picture().width(), 3));
        boolean filled = false;
        try {
            file.reservation().allocated(pixels.layout().spanBytes());
            call.leaveRoom();
            filled = filler.fill(pixels);
            return filled ? pixels : null;
        } finally {
            if (!filled) {
                pixels.storage.close();
            }
        }
    }
}
