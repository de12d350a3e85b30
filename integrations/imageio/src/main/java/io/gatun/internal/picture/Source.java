package io.gatun.internal.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gatun.internal.memory.Admission.Reservation;
import io.gatun.internal.memory.Admission.Worker;
import io.gatun.internal.picture.codec.Codec;
import io.gatun.internal.picture.codec.NativeBytes;
import io.gatun.internal.picture.format.jpeg.JpegReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file or its contents, yet to be opened. */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record Source(@Nullable Path file, byte @Nullable [] contents, Policy policy) {
    private static final long MAX_BYTES = Integer.MAX_VALUE - 8;
    private static final int PIECE_BYTES = 64 << 10;

    public interface Memory {
        /** Returns null to give up rather than wait. */
        @Nullable
        Reservation reserve(long bytes) throws IOException;
    }

    /** What is to be done with a picture. */
    public interface Work {
        /** Returns the memory that it needs, apart from the decoder's. */
        long cost();
    }

    public interface WorkFinder<T extends Work> {
        T workFor(Picture picture) throws IOException;
    }

    /** A picture, with the memory for all that is to be done with it. */
    public record Opened<T extends Work>(
            Picture picture,
            T work,
            Reservation reservation,
            @Nullable NativeBytes bytes) implements AutoCloseable {
        @Override
        public void close() {
            if (bytes != null) {
                bytes.close();
            }
            reservation.close();
        }
    }

    /**
     * Returns null if {@code memory} does. While it waits for memory it holds none, so no two wait for each other.
     *
     * <p>For the device, it throws for any format but JPEG before reading it, and gives a picture that the host cannot decode.
     */
    public <T extends Work> @Nullable Opened<T> open(Worker worker, Memory memory, WorkFinder<T> finder)
            throws IOException {
        for (long needed = 0; ; ) {
            long size = size();
            Reservation reservation = null;
            NativeBytes bytes = null;
            Opened<T> opened = null;
            try (InputStream in = file == null
                    ? new ByteArrayInputStream(Objects.requireNonNull(contents))
                    : Files.newInputStream(file)) {
                // Look at the start first, so that a video among the photos is not read whole.
                byte[] start = in.readNBytes(Math.clamp(size, 0, Codec.SIGNATURE_BYTES));
                Codec codec = Codecs.of(new String(start, ISO_8859_1), policy.formats());
                if (worker == Worker.DEVICE && codec != JpegReader.CODEC) {
                    throw new IOException("the device does not decode " + codec.name);
                }
                reservation = memory.reserve(Math.max(size, needed));
                if (reservation == null) {
                    return null;
                }
                bytes = worker == Worker.DEVICE && contents != null ? null : NativeBytes.allocate(size);
                ByteBuffer all = bytes == null
                        ? ByteBuffer.wrap(Objects.requireNonNull(contents))
                        : read(start, in, bytes.buffer());
                Picture picture = new Picture(codec, all, policy);
                T work = finder.workFor(picture);
                needed = picture.workingBytes() + work.cost();
                if (reservation.tryResize(needed)) {
                    picture.requireBelievable();
                    opened = new Opened<>(picture, work, reservation, bytes);
                    return opened;
                }
            } finally {
                if (opened == null && bytes != null) {
                    bytes.close();
                }
                if (opened == null && reservation != null) {
                    reservation.close();
                }
            }
        }
    }

    /** Returns a failure of this source as users see it: starting with the file's path. */
    public IOException explain(IOException failure) {
        String cause = switch (failure) {
            case NoSuchFileException _ -> "no such file";
            case AccessDeniedException _ -> "permission denied";
            default -> failure.getMessage();
        };
        return file == null || failure instanceof InterruptedIOException
                ? failure
                : new IOException(file + ": " + cause, failure);
    }

    private long size() throws IOException {
        if (file == null) {
            return Objects.requireNonNull(contents).length;
        }
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new IOException("is a folder, a pipe or a device; expected a regular file");
        }
        if (attributes.size() > MAX_BYTES) {
            throw new IOException("has " + attributes.size() + " bytes; the limit is " + MAX_BYTES);
        }
        return attributes.size();
    }

    private ByteBuffer read(byte[] start, InputStream rest, ByteBuffer into) throws IOException {
        if (contents != null) {
            return into.put(contents).flip();
        }
        into.put(start);
        byte[] piece = new byte[Math.min(PIECE_BYTES, into.remaining())];
        for (int count = 1; count > 0; into.put(piece, 0, count)) {
            count = rest.readNBytes(piece, 0, Math.min(piece.length, into.remaining()));
        }
        return into.flip();
    }
}
