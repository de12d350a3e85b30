package io.gatun.internal.picture.format.tiff;

import io.gatun.internal.picture.codec.Rows;
import java.nio.ByteBuffer;

/** TIFF's run-length code. A run may go on into the next row. */
final class PackBits implements Rows {
    private final ByteBuffer data;
    private int pending;
    private boolean repeats;
    private byte value;

    PackBits(ByteBuffer data) {
        this.data = data;
    }

    @Override
    public void fill(byte[] row) {
        for (int i = 0; i < row.length; i++) {
            while (pending == 0) {
                int header = data.get();
                pending = header == Byte.MIN_VALUE ? 0 : Math.abs(header) + 1;
                repeats = header < 0;
                value = repeats && pending > 0 ? data.get() : 0;
            }
            row[i] = repeats ? value : data.get();
            pending--;
        }
    }
}
