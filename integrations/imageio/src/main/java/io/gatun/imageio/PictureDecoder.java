package io.gatun.imageio;

import io.gatun.Context;
import io.gatun.Tensor;
import io.gatun.internal.memory.Admission;
import io.gatun.internal.picture.Picture;
import io.gatun.internal.picture.Policy;
import io.gatun.internal.picture.Source;
import io.gatun.internal.picture.batch.WholePicture;
import io.gatun.internal.picture.codec.Backdrop;
import io.gatun.internal.picture.codec.Channels;
import io.gatun.ops.Preprocess;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;

/**
 * Decodes JPEG, PNG, WebP, GIF, BMP and TIFF, and with {@code gatun-heif} HEIC and AVIF. The result is turned upright by its EXIF orientation, alpha is
 * dropped unless you {@linkplain #blendOver blend}, grey is repeated and colour profiles are ignored, as in Pillow's
 * {@code ImageOps.exif_transpose(Image.open(file)).convert("RGB")}. Of several frames, the first is read.
 *
 * <p>A decoder is immutable, and any number of threads may use one at once.
 */
public final class PictureDecoder {
    private static final long DEFAULT_MAX_PIXELS = 256_000_000;

    /** For pixels that go to the heap, and so to no context's budget. */
    private static final Admission WITHOUT_CONTEXT = new Admission(() -> Long.MAX_VALUE);

    private final Policy policy;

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
        policy = new Policy(maxPixels, Set.of(), Backdrop.NONE);
    }

    private PictureDecoder(Policy policy) {
        this.policy = policy;
    }

    /**
     * Returns a decoder that refuses all other formats by their first bytes, before any of their code runs.
     *
     * @param first a format to accept
     * @param others any more
     * @return the new decoder
     */
    public PictureDecoder only(PictureFormat first, PictureFormat... others) {
        Set<String> names = EnumSet.of(first, others).stream().map(Enum::name).collect(Collectors.toUnmodifiableSet());
        return new PictureDecoder(new Policy(policy.maxPixels(), names, policy.backdrop()));
    }

    /**
     * Returns a decoder that reads a file that lacks some pixels, as Pillow does with {@code LOAD_TRUNCATED_IMAGES}. They
     * are grey in a JPEG, and black in PNG, GIF, BMP and TIFF. {@link PreprocessedBatch#incomplete} and {@link
     * Pixels#incomplete} say which files those were; {@link #read} cannot.
     *
     * @return the new decoder
     */
    public PictureDecoder allowIncomplete() {
        return with(new Backdrop(policy.backdrop().colour(), true));
    }

    /**
     * Returns a decoder that blends transparent pictures over a colour, as Pillow's {@code alpha_composite} does. By
     * default alpha is dropped, as in most models' own code, which turns a black logo on a clear ground into a black square.
     *
     * @param red from 0 to 255
     * @param green from 0 to 255
     * @param blue from 0 to 255
     * @return the new decoder
     */
    public PictureDecoder blendOver(int red, int green, int blue) {
        if (((red | green | blue) & ~255) != 0) {
            throw new IllegalArgumentException(
                    "the colour is " + red + ", " + green + ", " + blue + "; expected levels of 0 to 255");
        }
        return with(
                new Backdrop(Channels.pack(red, green, blue), policy.backdrop().forgiving()));
    }

    private PictureDecoder with(Backdrop backdrop) {
        return new PictureDecoder(new Policy(policy.maxPixels(), policy.formats(), backdrop));
    }

    /**
     * Decodes a file of up to 2 GiB. Its contents decide the format, not its name.
     *
     * @param file the file to read
     * @return the upright picture
     * @throws IOException naming the file, if it is unreadable, damaged or too large
     */
    public Pixels decode(Path file) throws IOException {
        return decode(source(file));
    }

    /**
     * Decodes the contents of a file.
     *
     * @param contents the file's bytes, which are not changed
     * @return the upright picture
     * @throws IOException if the picture is damaged or too large
     */
    public Pixels decode(byte[] contents) throws IOException {
        return decode(source(contents));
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
        return Handles.tensor(context, WholePicture.read(Handles.engine(context), source(file)));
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
        return Handles.tensor(context, WholePicture.read(Handles.engine(context), source(contents)));
    }

    /**
     * Does what {@link Pictures#preprocessFiles} does, but leaves out the files that cannot be read.
     *
     * @param context the context that is to own the batch
     * @param files at least one
     * @param recipe any recipe that takes RGB
     * @return the batch and the errors, which the caller closes
     * @throws java.io.UncheckedIOException round an {@link java.io.InterruptedIOException}, if this thread is interrupted
     */
    public PreprocessedBatch preprocessFiles(Context context, List<Path> files, Preprocess recipe) {
        return PreprocessedBatch.of(context, files.stream().map(this::source).toList(), recipe);
    }

    /**
     * Does what {@link Pictures#preprocessBytes} does, but leaves out the pictures that cannot be read.
     *
     * @param context the context that is to own the batch
     * @param contents the bytes of each file, at least one
     * @param recipe any recipe that takes RGB
     * @return the batch and the errors, which the caller closes
     * @throws java.io.UncheckedIOException round an {@link java.io.InterruptedIOException}, if this thread is interrupted
     */
    public PreprocessedBatch preprocessBytes(Context context, List<byte[]> contents, Preprocess recipe) {
        return PreprocessedBatch.of(context, contents.stream().map(this::source).toList(), recipe);
    }

    /**
     * Turns any number of files into one batch after another, as {@link #preprocessFiles} does.
     *
     * @param context the context that is to own the batches
     * @param files read once, a few batches ahead, by the thread that iterates over the stream
     * @param recipe any recipe that takes RGB
     * @param batchSize the files in each batch but the last, those that fail included
     * @return the stream, which the caller closes
     */
    public BatchStream streamFiles(Context context, Iterable<Path> files, Preprocess recipe, int batchSize) {
        if (files instanceof Path) {
            throw new IllegalArgumentException("the files are the one path " + files + "; expected a list of files");
        }
        return new BatchStream(context, lazily(files, this::source), recipe, batchSize);
    }

    /**
     * Turns the contents of any number of files into one batch after another, as {@link #preprocessBytes} does.
     *
     * @param context the context that is to own the batches
     * @param contents read once, a few batches ahead, by the thread that iterates over the stream; an array must not
     *     change until its batch has come
     * @param recipe any recipe that takes RGB
     * @param batchSize the files in each batch but the last, those that fail included
     * @return the stream, which the caller closes
     */
    public BatchStream streamBytes(Context context, Iterable<byte[]> contents, Preprocess recipe, int batchSize) {
        return new BatchStream(context, lazily(contents, this::source), recipe, batchSize);
    }

    private static <T> Iterator<Source> lazily(Iterable<T> items, Function<T, Source> toSource) {
        return StreamSupport.stream(items.spliterator(), false).map(toSource).iterator();
    }

    Source source(Path file) {
        return new Source(Objects.requireNonNull(file, "file"), null, policy);
    }

    Source source(byte[] contents) {
        return new Source(null, Objects.requireNonNull(contents, "contents"), policy);
    }

    private static Pixels decode(Source source) throws IOException {
        Source.Memory memory = bytes -> WITHOUT_CONTEXT.reserve(bytes, Admission.Worker.HOST, () -> false);
        try (Source.Opened<Source.Work> file =
                Objects.requireNonNull(source.open(Admission.Worker.HOST, memory, Picture::readingWhole))) {
            return toPixels(source, file.picture());
        } catch (IOException failure) {
            throw source.explain(failure);
        }
    }

    private static Pixels toPixels(Source source, Picture picture) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment rgb = arena.allocate(3 * picture.whole().pixels());
            IOException missing = picture.decode(rgb, picture.whole(), 0);
            return new Pixels(
                    picture.width(),
                    picture.height(),
                    rgb.toArray(ValueLayout.JAVA_BYTE),
                    missing == null ? null : source.explain(missing));
        } catch (OutOfMemoryError e) {
            throw new IOException(
                    "its " + picture.width() + " x " + picture.height() + " pixels do not fit in the Java heap;"
                            + " raise that, as with -Xmx8g, or read the picture into a tensor",
                    e);
        }
    }
}
