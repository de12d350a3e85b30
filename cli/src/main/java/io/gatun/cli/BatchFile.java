package io.gatun.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.gatun.Access;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Npy;
import io.gatun.Tensor;
import java.io.IOException;
import java.io.Writer;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/**
 * An f32 or u8 {@code .npy} file that grows batch by batch, the list of its pictures' names, and any other input of the model.
 * All have hidden names until {@link #commit}, and are deleted on {@link #close} or when the JVM is told to stop.
 */
final class BatchFile implements AutoCloseable {
    /** The header has a fixed length, so that it can be written last, when the count is known. */
    private static final int HEADER_BYTES = 128;

    /** A byte buffer holds less than 2 GiB. */
    private static final long PIECE_BYTES = 1 << 30;

    private final Path out;
    private final Map<Path, Path> partialInputs = new HashMap<>();
    private final Path partialValues;
    private final Path partialNames;
    private final FileChannel values;
    private final Writer names;
    private long[] shape = new long[4];
    private boolean hasLevels;
    private int pictures;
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
        return beside(out, "names.txt");
    }

    /** Returns {@code batch.pixel_mask.npy} for {@code batch.npy} and {@code pixel_mask}. */
    static Path inputBeside(Path out, String name) {
        return beside(out, name + ".npy");
    }

    private static Path beside(Path out, String ending) {
        return out.resolveSibling(String.valueOf(out.getFileName()).replaceFirst("npy$", "") + ending);
    }

    /** Refuses {@code --out} before any work is done. The ending also saves the first photo from "--out *.jpg". */
    static void requireWritable(CommandSpec spec, Path out, String ending, List<Path> companions) {
        Path folder = out.toAbsolutePath().getParent();
        if (!out.toString().endsWith(ending)) {
            throw new ParameterException(
                    spec.commandLine(), "--out is " + out + "; expected a name ending in " + ending);
        }
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new ParameterException(
                    spec.commandLine(), "--out is in " + folder + ", which is not a writable folder");
        }
        for (Path file : Stream.concat(Stream.of(out), companions.stream()).toList()) {
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                throw new ParameterException(spec.commandLine(), file + " exists and is not a regular file");
            }
        }
    }

    static List<Path> withoutLineBreaks(List<Path> photos, Progress progress) {
        List<Path> nameable = new ArrayList<>();
        for (Path photo : photos) {
            if (photo.toString().contains("\n") || photo.toString().contains("\r")) {
                progress.report(photo + ": the list of names cannot hold a name with a line break; rename the file");
                progress.advance();
            } else {
                nameable.add(photo);
            }
        }
        return nameable;
    }

    int pictures() {
        return pictures;
    }

    boolean hasLevels() {
        return hasLevels;
    }

    long[] shape() {
        return shape.clone();
    }

    void append(Tensor batch, List<Path> sources) throws IOException {
        try (Mapping mapping = batch.map(Access.READ)) {
            MemorySegment bytes = mapping.segment();
            for (long start = 0; start < bytes.byteSize(); start += PIECE_BYTES) {
                write(bytes.asSlice(start, Math.min(PIECE_BYTES, bytes.byteSize() - start))
                        .asByteBuffer());
            }
        }
        for (Path source : sources) {
            names.write(source + "\n");
        }
        hasLevels = batch.dtype() == DType.U8;
        long earlier = shape[0];
        shape = batch.shape();
        shape[0] += earlier;
        pictures += sources.size();
    }

    synchronized void addInput(String name, Tensor whole) throws IOException {
        requireKept();
        Path partial = out.resolveSibling("." + UUID.randomUUID() + ".npy.part");
        partialInputs.put(inputBeside(out, name), partial);
        Npy.write(whole, partial);
    }

    synchronized void commit() throws IOException {
        requireKept();
        String dictionary = "{'descr': '" + (hasLevels ? "|u1" : "<f4") + "', 'fortran_order': False, 'shape': ("
                + Arrays.stream(shape).mapToObj(Long::toString).collect(Collectors.joining(", ")) + "), }";
        int length = HEADER_BYTES - 10;
        String header = "\u0093NUMPY\1\0" + (char) length + "\0" + dictionary
                + " ".repeat(length - 1 - dictionary.length()) + "\n";
        values.position(0);
        write(ISO_8859_1.encode(header));
        values.force(false);
        names.flush();
        for (Map.Entry<Path, Path> input : partialInputs.entrySet()) {
            Files.move(input.getValue(), input.getKey(), ATOMIC_MOVE);
        }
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

    private void requireKept() throws IOException {
        if (discarded) {
            throw new IOException("interrupted");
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
            for (Path partial : partialInputs.values()) {
                Files.deleteIfExists(partial);
            }
        } catch (IOException e) {
            System.err.println("Cannot delete a partial file: " + e);
        }
    }
}
