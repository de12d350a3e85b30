package io.gatun.internal.picture;

import io.gatun.Access;
import io.gatun.Context;
import io.gatun.DType;
import io.gatun.Mapping;
import io.gatun.Tensor;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/** An open file whose declared size is within the limit, and can be believed far enough to allocate memory for it. */
public final class Picture {
    /** Up to this size, a false header costs little. */
    private static final long FEW_PIXELS = 4_000_000;
    /** From this size on, a file that is nearly all one colour is refused, valid or not. */
    private static final long HUGE_PIXELS = 64_000_000;
    /** Photos have 2 to 50. */
    private static final long SUSPECT_PIXELS_PER_BYTE = 256;

    private final Format format;
    private final FormatReader reader;

    Picture(Format format, ByteBuffer file, long maxPixels) throws IOException {
        this.format = format;
        try {
            reader = format.open(file);
        } catch (IOException | IndexOutOfBoundsException | BufferUnderflowException e) {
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
        if (pixels > HUGE_PIXELS && file.limit() < reader.fewestBytes()) {
            throw new IOException(
                    size + " pixels in only " + file.limit() + " bytes; expected at least " + reader.fewestBytes());
        }
        if (pixels > FEW_PIXELS && pixels > SUSPECT_PIXELS_PER_BYTE * file.limit()) {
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

    public long byteSize() {
        return 3L * width() * height();
    }

    public Area whole() {
        return new Area(0, 0, width(), height());
    }

    /** Decodes an area, which lies within the picture, into native memory. */
    public void decode(MemorySegment rgb, Area wanted) throws IOException {
        paint(reader.orientation().canvas(rgb, width(), height(), wanted));
    }

    /** Returns an area as u8 {@code [height, width, 3]}, which the caller closes. */
    public Tensor toTensor(Context context, Area wanted) throws IOException {
        Tensor tensor = context.allocate(DType.U8, wanted.height(), wanted.width(), 3);
        try (Mapping mapping = tensor.map(Access.WRITE)) {
            decode(mapping.segment(), wanted);
        } catch (Throwable failure) {
            tensor.close();
            throw failure;
        }
        return tensor;
    }

    private void paint(Canvas canvas) throws IOException {
        try {
            reader.paint(canvas);
        } catch (IOException | IndexOutOfBoundsException | BufferUnderflowException e) {
            throw damaged(e);
        }
    }

    private IOException damaged(Exception cause) {
        String reason = cause instanceof IOException ? cause.getMessage() : "the data ends early";
        return new IOException("damaged or unsupported " + format + ": " + reason, cause);
    }
}
