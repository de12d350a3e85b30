package io.gatun.internal.picture.codec;

import io.gatun.bindings.decoders.decoders_h;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/** A zlib stream. libdeflate is several times faster than the JDK, but gives only the whole of a sound one. */
public final class Deflate implements Rows {
    /** A stream that holds more than this is inflated a row at a time. */
    public static final long MOST_AT_ONCE = 256 << 20;

    /** The format cannot compress further. */
    private static final long MOST_RATIO = 1032;

    private final Inflater inflater;

    /** Inflates as far as it is asked. */
    public Deflate(ByteBuffer stream) {
        this(new Inflater(), stream);
    }

    private Deflate(Inflater inflater, ByteBuffer stream) {
        this.inflater = inflater;
        inflater.setInput(stream.duplicate());
    }

    /** Passes over the stream's header and its checksum. */
    public static Deflate unchecked(ByteBuffer stream) {
        ByteBuffer blocks = Bytes.from(stream, 2);
        return new Deflate(new Inflater(true), blocks);
    }

    /** Returns null unless the stream, which is in native memory, holds just that many bytes and its checksum is right. */
    public static @Nullable Rows atOnce(ByteBuffer stream, long bytes) throws IOException {
        if (bytes > Math.min(MOST_AT_ONCE, MOST_RATIO * stream.limit())) {
            return null;
        }
        NativeBytes all = NativeBytes.allocate(bytes);
        if (decoders_h.gatun_inflate(MemorySegment.ofBuffer(stream), stream.limit(), all.segment(), bytes) != 0) {
            all.close();
            return null;
        }
        return new Rows() {
            private long taken;

            @Override
            public void fill(byte[] row) {
                MemorySegment.copy(all.segment(), ValueLayout.JAVA_BYTE, taken, row, 0, row.length);
                taken += row.length;
            }

            @Override
            public void close() {
                all.close();
            }
        };
    }

    @Override
    public void fill(byte[] row) throws IOException {
        if (read(row) < row.length) {
            throw Rows.endedEarly();
        }
    }

    /** Returns how many bytes there were, up to the array's length. */
    public int read(byte[] bytes) throws IOException {
        int done = 0;
        try {
            for (int count = 1; count > 0 && done < bytes.length; done += count) {
                count = inflater.inflate(bytes, done, bytes.length - done);
            }
        } catch (DataFormatException e) {
            throw new EOFException("the compressed data is invalid: " + e.getMessage());
        }
        return done;
    }

    @Override
    public void close() {
        inflater.end();
    }
}
