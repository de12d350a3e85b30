package io.gatun.imageio;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.internal.picture.Batch;
import io.gatun.internal.picture.Picture;
import io.gatun.internal.picture.Source;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;

/**
 * Decodes JPEG, PNG, WebP, GIF, BMP and TIFF on the host. The result is turned upright by its EXIF orientation, alpha is
 * dropped, grey is repeated and colour profiles are ignored, as in Pillow's
 * {@code ImageOps.exif_transpose(Image.open(file)).convert("RGB")}. Of several frames, the first is read.
 *
 * <p>A decoder is immutable, and any number of threads may use one at once.
 */
public final class PictureDecoder {
    private static final long DEFAULT_MAX_PIXELS = 256_000_000;

    private final long maxPixels;

    /** Makes a decoder that refuses pictures of more than 256 million pixels. */
    public PictureDecoder() {
        this(DEFAULT_MAX_PIXELS);
    }

    /**
     * Makes a decoder with another limit. A picture is judged by its header, before any pixel is decoded.
     *
     * @param maxPixels the largest width times height to accept, from 1 to 715,827,879
     */
    public PictureDecoder(long maxPixels) {
        if (maxPixels < 1 || maxPixels > Pixels.MAX_COUNT) {
            throw new IllegalArgumentException(
                    "the pixel limit is " + maxPixels + "; expected 1 to " + Pixels.MAX_COUNT);
        }
        this.maxPixels = maxPixels;
    }

    /**
     * Decodes a file of up to 2 GiB. Its contents decide the format, not its name.
     *
     * @param file the file to read
     * @return the upright picture
     * @throws IOException naming the file, if it is unreadable, damaged or too large
     */
    public Pixels decode(Path file) throws IOException {
        return Source.read(file, maxPixels, PictureDecoder::toPixels);
    }

    /**
     * Decodes the contents of a file.
     *
     * @param contents the file's bytes, which are not changed
     * @return the upright picture
     * @throws IOException if the picture is damaged or too large
     */
    public Pixels decode(byte[] contents) throws IOException {
        return Source.read(contents, maxPixels, PictureDecoder::toPixels);
    }

    /**
     * Decodes a file straight into a tensor, with no copy on the Java heap.
     *
     * @param context the context that is to own the tensor
     * @param file the file to read
     * @return the upright picture as u8 {@code [height, width, 3]}, which the caller closes
     * @throws IOException naming the file, if it is unreadable, damaged or too large
     */
    public Tensor read(Context context, Path file) throws IOException {
        return Source.read(file, maxPixels, picture -> picture.toTensor(context, picture.whole()));
    }

    /**
     * Decodes the contents of a file straight into a tensor, with no copy on the Java heap.
     *
     * @param context the context that is to own the tensor
     * @param contents the file's bytes, which are not changed
     * @return the upright picture as u8 {@code [height, width, 3]}, which the caller closes
     * @throws IOException if the picture is damaged or too large
     */
    public Tensor read(Context context, byte[] contents) throws IOException {
        return Source.read(contents, maxPixels, picture -> picture.toTensor(context, picture.whole()));
    }

    /**
     * Does what {@link Pictures#preprocessFiles} does, but leaves out the files that cannot be read.
     *
     * @param context the context that is to own the batch
     * @param files at least one
     * @param recipe any recipe
     * @return the batch and the errors, which the caller closes
     */
    public PreprocessedBatch preprocessFiles(Context context, List<Path> files, Preprocess recipe) {
        return new PreprocessedBatch(new Batch(context, openersOfFiles(files), recipe, false));
    }

    /**
     * Does what {@link Pictures#preprocessBytes} does, but leaves out the pictures that cannot be read.
     *
     * @param context the context that is to own the batch
     * @param contents the bytes of each file, at least one
     * @param recipe any recipe
     * @return the batch and the errors, which the caller closes
     */
    public PreprocessedBatch preprocessBytes(Context context, List<byte[]> contents, Preprocess recipe) {
        return new PreprocessedBatch(new Batch(context, openersOfBytes(contents), recipe, false));
    }

    List<Source.Opener> openersOfFiles(List<Path> files) {
        return List.copyOf(files).stream()
                .<Source.Opener>map(file -> use -> Source.read(file, maxPixels, use))
                .toList();
    }

    List<Source.Opener> openersOfBytes(List<byte[]> contents) {
        return List.copyOf(contents).stream()
                .<Source.Opener>map(bytes -> use -> Source.read(bytes, maxPixels, use))
                .toList();
    }

    private static Pixels toPixels(Picture picture) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment rgb = arena.allocate(picture.byteSize());
            picture.decode(rgb, picture.whole());
            return new Pixels(picture.width(), picture.height(), rgb.toArray(ValueLayout.JAVA_BYTE));
        } catch (OutOfMemoryError e) {
            throw new IOException(
                    "its " + picture.width() + " x " + picture.height() + " pixels do not fit in the Java heap;"
                            + " raise that, as with -Xmx8g, or read the picture into a tensor",
                    e);
        }
    }
}
