package io.gatun.internal.picture.format.png;

import static io.gatun.internal.picture.codec.Bytes.u32;

import io.gatun.internal.picture.codec.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/** Walks through a PNG file's chunks, and keeps none. The end chunk may be missing, and the last one cut short. */
final class Chunks {
    static final int HEADER = nameOf("IHDR");
    static final int PALETTE = nameOf("PLTE");
    static final int DATA = nameOf("IDAT");
    static final int TRANSPARENCY = nameOf("tRNS");
    static final int EXIF = nameOf("eXIf");
    static final int TEXT = nameOf("tEXt");
    static final int PACKED_TEXT = nameOf("zTXt");
    static final int WORLD_TEXT = nameOf("iTXt");

    private static final int END = nameOf("IEND");
    private static final int SIGNATURE_BYTES = 8;

    private final ByteBuffer file;
    private int at;
    private long next = SIGNATURE_BYTES;

    Chunks(ByteBuffer file) {
        this.file = file;
    }

    /** Moves to the first chunk or to the next, and returns whether there is one. */
    boolean advance() {
        if (next > file.limit() - 8) {
            return false;
        }
        at = (int) next;
        next += 12 + u32(file, at);
        return name() != END;
    }

    int name() {
        return file.getInt(at + 4);
    }

    ByteBuffer data() {
        return file.slice(at + 8, (int) Math.min(next - 4, file.limit()) - (at + 8));
    }

    /** Returns the data, unless its checksum is there and wrong. */
    ByteBuffer checkedData() throws IOException {
        ByteBuffer data = data();
        CRC32 crc = new CRC32();
        crc.update(Bytes.part(file, at + 4, 4L + data.limit()));
        if (next <= file.limit() && crc.getValue() != u32(file, (int) next - 4)) {
            throw new IOException("the chunk at byte " + at + " fails its checksum");
        }
        return data;
    }

    private static int nameOf(String letters) {
        return letters.chars().reduce(0, (name, letter) -> name << 8 | letter);
    }
}
