package io.gatun.examples.preprocess;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.gatun.Access;
import io.gatun.Mapping;
import io.gatun.Tensor;
import java.io.IOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * An f32 NCHW {@code .npy} file that grows batch by batch, and the list of its pictures' names. Both have hidden names
 * until {@link #commit}, and are deleted on {@link #close} or when the JVM is told to stop.
 */
final class BatchFile implements AutoCloseable {
    /** The header has a fixed length, so that it can be written last, when the count is known. */
    private static final int HEADER_BYTES = 128;

    private final Path out;
    private final Path partialValues;
    private final Path partialNames;
    private final FileChannel values;
    private final Writer names;
    private long[] shape = new long[4];
    private boolean discarded;

    BatchFile(Path out) throws IOException {
        this.out = out;
        String hidden = "." + UUID.randomUUID();
        partialValues = out.resolveSibling(hidden + ".npy.part");
        partialNames = out.resolveSibling(hidden + ".txt.part");
        synchronized (this) {
            Runtime.getRuntime().addShutdownHook(new Thread(this::discard));
            values = FileChannel.open(partialValues, CREATE_NEW, WRITE).position(HEADER_BYTES);
            names = Files.newBufferedWriter(partialNames, CREATE_NEW, WRITE);
        }
    }

    /** Returns {@code batch.names.txt} for {@code batch.npy}. */
    static Path namesBeside(Path out) {
        return out.resolveSibling(String.valueOf(out.getFileName()).replaceFirst("\\.npy$", "") + ".names.txt");
    }

    long[] shape() {
        return shape.clone();
    }

    void append(Tensor batch, List<Path> sources) throws IOException {
        try (Mapping mapping = batch.map(Access.READ)) {
            write(mapping.asByteBuffer());
        }
        for (Path source : sources) {
            names.write(source + "\n");
        }
        long earlier = shape[0];
        shape = batch.shape();
        shape[0] += earlier;
    }

    synchronized void commit() throws IOException {
        if (discarded) {
            throw new IOException("interrupted");
        }
        String dictionary = "{'descr': '<f4', 'fortran_order': False, 'shape': (" + shape[0] + ", " + shape[1] + ", "
                + shape[2] + ", " + shape[3] + "), }";
        int length = HEADER_BYTES - 10;
        String header = "\u0093NUMPY\1\0" + (char) length + "\0" + dictionary
                + " ".repeat(length - 1 - dictionary.length()) + "\n";
        values.position(0);
        write(ISO_8859_1.encode(header));
        values.force(false);
        names.flush();
        Files.move(partialNames, namesBeside(out), ATOMIC_MOVE);
        Files.move(partialValues, out, ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        try (values;
                names) {
            discard();
        }
    }

    private void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            values.write(bytes);
        }
    }

    private synchronized void discard() {
        discarded = true;
        try {
            Files.deleteIfExists(partialValues);
            Files.deleteIfExists(partialNames);
        } catch (IOException e) {
            System.err.println("Cannot delete a partial file: " + e);
        }
    }
}
