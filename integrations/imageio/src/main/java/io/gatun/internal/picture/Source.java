package io.gatun.internal.picture;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Where a picture's bytes come from. They are held in native memory, and only while they are used. */
public final class Source {
    /** What is done with an open picture, on the thread that opened it. */
    public interface Use<T> {
        T apply(Picture picture) throws IOException;
    }

    private static final long MAX_BYTES = Integer.MAX_VALUE - 8;
    /** Some JDKs allow arenas as many bytes as the heap has, and no more. */
    private static final Allowance OPEN_FILES =
            new Allowance((int) Math.min(Runtime.getRuntime().maxMemory() / 4, 256 << 20));

    /** A picture that has yet to be opened. */
    public interface Opener {
        void open(Use<?> use) throws IOException;
    }

    private Source() {}

    /** Errors start with the file's path. */
    public static <T> T read(Path file, long maxPixels, Use<T> use) throws IOException {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            if (!attributes.isRegularFile()) {
                throw new IOException("is a folder, a pipe or a device; expected a regular file");
            }
            if (attributes.size() > MAX_BYTES) {
                throw new IOException("has " + attributes.size() + " bytes; the limit is " + MAX_BYTES);
            }
            try (InputStream in = Files.newInputStream(file)) {
                return read(in, attributes.size(), maxPixels, use);
            }
        } catch (NoSuchFileException e) {
            throw new IOException(file + ": no such file", e);
        } catch (AccessDeniedException e) {
            throw new IOException(file + ": permission denied", e);
        } catch (IOException e) {
            throw new IOException(file + ": " + e.getMessage(), e);
        }
    }

    public static <T> T read(byte[] contents, long maxPixels, Use<T> use) throws IOException {
        return read(new ByteArrayInputStream(contents), contents.length, maxPixels, use);
    }

    private static <T> T read(InputStream in, long size, long maxPixels, Use<T> use) throws IOException {
        // Look at the start first, so that a video among the photos is not read whole.
        byte[] piece = in.readNBytes(Math.clamp(size, 0, 1 << 16));
        Format format = Format.of(piece);
        try (Allowance.Share _ = OPEN_FILES.take(size);
                Arena arena = Arena.ofConfined()) {
            ByteBuffer contents = allocate(arena, size).asByteBuffer().put(piece);
            for (int count = 1; count > 0; contents.put(piece, 0, count)) {
                count = in.readNBytes(piece, 0, Math.min(piece.length, contents.remaining()));
            }
            return use.apply(new Picture(format, contents.flip(), maxPixels));
        }
    }

    private static MemorySegment allocate(Arena arena, long bytes) throws IOException {
        try {
            return arena.allocate(bytes);
        } catch (OutOfMemoryError e) {
            throw new IOException("its " + bytes + " bytes do not fit in memory; raise the heap, as with -Xmx8g", e);
        }
    }
}
