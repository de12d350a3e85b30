package io.gatun.internal.picture;

import io.gatun.internal.geometry.Rectangle;
import io.gatun.internal.geometry.Size;
import io.gatun.internal.op.jpeg.JpegJob;
import io.gatun.internal.op.jpeg.JpegScan;
import io.gatun.internal.picture.codec.Backdrop;
import io.gatun.internal.picture.codec.Canvas;
import io.gatun.internal.picture.codec.Codec;
import io.gatun.internal.picture.codec.FormatReader;
import io.gatun.internal.picture.codec.Refusal;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A file whose header has been read, and whose declared size is within the limit. */
public final class Picture {
    /** Up to this size, a false header costs little. */
    private static final long FEW_PIXELS = 4_000_000;

    /** Photos have 2 to 50. */
    private static final long SUSPECT_PIXELS_PER_BYTE = 256;

    private final Codec codec;
    private final long fileBytes;
    private final FormatReader reader;
    private final Backdrop backdrop;
    private final boolean suspect;

    Picture(Codec codec, ByteBuffer file, Policy policy) throws IOException {
        this.codec = codec;
        backdrop = policy.backdrop();
        long maxPixels = policy.maxPixels();
        fileBytes = file.limit();
        try {
            reader = codec.opener.open(file);
        } catch (IOException | IndexOutOfBoundsException | BufferUnderflowException | OutOfMemoryError e) {
            throw damaged(e);
        }
        String size = "declares " + reader.width() + " x " + reader.height();
        if (reader.width() < 1 || reader.height() < 1) {
            throw damaged(new IOException("it " + size + " pixels"));
        }
        long pixels = (long) reader.width() * reader.height();
        if (pixels > maxPixels) {
            throw new IOException(size + " = " + pixels + " pixels; the limit is " + maxPixels);
        }
        suspect = pixels > FEW_PIXELS && pixels > SUSPECT_PIXELS_PER_BYTE * fileBytes;
        if (Math.max(reader.width(), reader.height()) > FormatReader.MAX_SIDE) {
            throw new IOException(size + " pixels; the limit on a side is " + FormatReader.MAX_SIDE);
        }
        if (file.limit() < reader.fewestBytes()) {
            throw new IOException(
                    size + " pixels in only " + file.limit() + " bytes; expected at least " + reader.fewestBytes());
        }
    }

    /** Reads a suspect file to its end, so that no memory is taken for pixels that it lacks. */
    void requireBelievable() throws IOException {
        if (suspect) {
            paint(Canvas.blind(reader.width(), reader.height()));
        }
    }

    /** The upright picture's. */
    public int width() {
        return reader.orientation().transposed() ? reader.height() : reader.width();
    }

    public int height() {
        return reader.orientation().transposed() ? reader.width() : reader.height();
    }

    public Size size() {
        return new Size(height(), width());
    }

    public Rectangle whole() {
        return Rectangle.at(0, 0, height(), width());
    }

    public Source.Work readingWhole() {
        return () -> 3 * whole().pixels();
    }

    /** The memory of the open file and of a decode, apart from its pixels. */
    long workingBytes() {
        return 2 * fileBytes + reader.workingBytes();
    }

    /**
     * Decodes a part of the picture into native memory, with {@code spare} pixels before each row and after the last.
     *
     * @return null, or why pixels are missing where the policy allows that
     */
    public @Nullable IOException decode(MemorySegment rgb, Rectangle wanted, int spare) throws IOException {
        Function<Backdrop, Canvas> canvas = behind ->
                Canvas.upright(rgb, reader.width(), reader.height(), reader.orientation(), wanted, spare, behind);
        try {
            paint(canvas.apply(new Backdrop(backdrop.colour(), false)));
            return null;
        } catch (IOException failure) {
            if (backdrop.forgiving() && !(failure instanceof Refusal) && paintsAny(canvas.apply(backdrop))) {
                return failure;
            }
            throw failure;
        }
    }

    /** Paints what there is over black. Returns false if the fault is not one of missing pixels. */
    private boolean paintsAny(Canvas canvas) {
        canvas.fill(0);
        try {
            paint(canvas);
            return true;
        } catch (IOException failure) {
            Throwable cause = failure.getCause();
            return cause instanceof EOFException || cause instanceof RuntimeException;
        }
    }

    /** Throws unless a GPU can decode the picture. */
    public JpegJob jobForDevice(Rectangle wanted) throws IOException {
        JpegScan scan = suspect ? null : reader.scanForDevice();
        if (scan == null) {
            throw new IOException("the device does not decode this kind of " + codec.name);
        }
        return new JpegJob(scan, reader.orientation(), wanted);
    }

    private void paint(Canvas canvas) throws IOException {
        try {
            reader.paint(canvas);
        } catch (IOException | IndexOutOfBoundsException | BufferUnderflowException | OutOfMemoryError e) {
            throw damaged(e);
        }
    }

    private IOException damaged(Throwable cause) {
        if (cause instanceof Refusal refusal) {
            return refusal;
        }
        if (cause instanceof OutOfMemoryError) {
            return new Refusal("the Java heap has no room to read it; raise that, as with -Xmx1g");
        }
        String reason = cause instanceof IOException ? cause.getMessage() : "the data ends early";
        return new IOException("damaged or unsupported " + codec.name + ": " + reason, cause);
    }
}
