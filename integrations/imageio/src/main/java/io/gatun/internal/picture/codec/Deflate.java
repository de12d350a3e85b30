package io.gatun.internal.picture.codec;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** A zlib stream, which may lie in several pieces. */
public final class Deflate implements Rows {
    private final Inflater inflater = new Inflater();
    private final Iterator<ByteBuffer> pieces;

    public Deflate(List<ByteBuffer> pieces) {
        this.pieces = pieces.iterator();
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
            while (done < bytes.length) {
                int count = inflater.inflate(bytes, done, bytes.length - done);
                if (count == 0) {
                    if (inflater.finished() || !inflater.needsInput() || !pieces.hasNext()) {
                        break;
                    }
                    inflater.setInput(pieces.next().duplicate());
                }
                done += count;
            }
        } catch (DataFormatException e) {
            throw new IOException("the compressed data is invalid: " + e.getMessage(), e);
        }
        return done;
    }

    @Override
    public void close() {
        inflater.end();
    }
}
