package io.gatun;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.gatun.internal.npy.NpyHeader;
import io.gatun.internal.npy.NpyValues;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.UUID;

/** Reads and writes NumPy's {@code .npy} files. */
public final class Npy {
    private Npy() {}

    /**
     * Reads a file of any size into a new dense tensor, which the caller closes. Format versions 1 to 3, either byte
     * order, and C or Fortran order are read. The type is one that {@link DType} has, and the rank at most 8.
     *
     * @param context the context that is to own the tensor
     * @param file the file to read
     * @return a tensor with the array's type, shape and values
     * @throws IOException if the file cannot be read. One that is damaged, truncated or of an unsupported type is
     *     refused before anything is allocated.
     */
    public static Tensor read(Context context, Path file) throws IOException {
        refuseIfNotRegular(file);
        try (FileChannel channel = FileChannel.open(file)) {
            try {
                return read(context, channel);
            } catch (IOException e) {
                throw new IOException(file + ": " + e.getMessage(), e);
            }
        }
    }

    /**
     * Writes a tensor, or any view of one, in format 1.0 and C order. The file appears whole or not at all: a failure
     * leaves an earlier file of that name as it was.
     *
     * @param tensor the values to write
     * @param file the file to create or replace
     * @throws IOException if the file cannot be written
     */
    public static void write(Tensor tensor, Path file) throws IOException {
        refuseIfNotRegular(file);
        Path target = Files.exists(file) ? file.toRealPath() : file;
        // Files.createTempFile would make the result readable by its owner alone.
        Path partial = target.resolveSibling("." + UUID.randomUUID() + ".part");
        NpyHeader header = new NpyHeader(
                tensor.dtype(),
                ByteOrder.nativeOrder(),
                false,
                Arrays.stream(tensor.shape()).boxed().toList());
        try {
            try (FileChannel channel = FileChannel.open(partial, CREATE_NEW, WRITE)) {
                NpyValues.write(header.encode(), channel);
                NpyValues.write(tensor.context().engine, tensor.view, channel);
                channel.force(false);
            }
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (NoSuchFileException e) {
            throw new IOException(file + ": its folder does not exist", e);
        } catch (IOException e) {
            throw new IOException(file + ": cannot be written: " + e, e);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static Tensor read(Context context, FileChannel channel) throws IOException {
        NpyHeader header = NpyHeader.read(Channels.newInputStream(channel));
        long held = channel.size() - channel.position();
        if (header.dataBytes() > held) {
            throw new IOException("truncated: " + header.dtype() + " " + header.shape() + " needs " + header.dataBytes()
                    + " bytes of values, but the file holds " + held);
        }
        Tensor tensor = context.allocate(header.dtype(), header.sizes());
        try {
            NpyValues.read(channel, header, context.engine, tensor.view);
            return tensor;
        } catch (IOException | RuntimeException | Error e) {
            tensor.close();
            throw e;
        }
    }

    private static void refuseIfNotRegular(Path file) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new IOException(file + ": is a folder, a pipe or a device; expected a regular file");
        }
    }
}
