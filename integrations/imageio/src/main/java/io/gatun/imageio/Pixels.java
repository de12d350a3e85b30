package io.gatun.imageio;

import io.gatun.Context;
import io.gatun.Tensor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An upright 8-bit RGB picture on the Java heap. It is immutable, and needs no context and no closing. */
public final class Pixels {
    /** The most pixels that one array can hold. */
    static final long MAX_COUNT = (Integer.MAX_VALUE - 8) / 3;

    private final int width;
    private final int height;
    private final byte[] rgb;
    private final @Nullable IOException missing;

    Pixels(int width, int height, byte[] rgb, @Nullable IOException missing) {
        this.missing = missing;
        this.width = width;
        this.height = height;
        this.rgb = rgb;
    }

    /** {@return the number of pixels in a row} */
    public int width() {
        return width;
    }

    /** {@return the number of rows} */
    public int height() {
        return height;
    }

    /** {@return a read-only view of the values: red, green and blue for each pixel, row by row from the top} */
    public ByteBuffer rgb() {
        return ByteBuffer.wrap(rgb).asReadOnlyBuffer();
    }

    /** {@return why the file lacks pixels, if it does and its decoder {@linkplain PictureDecoder#allowIncomplete allows} that} */
    public Optional<IOException> incomplete() {
        return Optional.ofNullable(missing);
    }

    /**
     * Copies the picture to a device.
     *
     * @param context the context that is to own the tensor
     * @return u8 {@code [height, width, 3]}, which the caller closes
     */
    public Tensor toTensor(Context context) {
        return context.tensor(rgb, height, width, 3);
    }
}
