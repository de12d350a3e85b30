package io.gatun.internal.picture.format.png;

import static io.gatun.internal.picture.codec.Bytes.u8;

import io.gatun.internal.geometry.Orientation;
import io.gatun.internal.picture.codec.Bytes;
import io.gatun.internal.picture.codec.Deflate;
import io.gatun.internal.picture.codec.OrientationNotes;
import io.gatun.internal.picture.codec.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;

/** Finds the orientation in a PNG file's metadata. */
final class PngNotes {
    /** Files have one or two. Each may take a few bytes and inflate to the most. */
    private static final int MAX_TEXTS = 16;

    private static final int MAX_TEXT_BYTES = 1 << 20;
    private static final String XMP = "XML:com.adobe.xmp\0";
    private static final String HEX_EXIF = "Raw profile type exif\0";
    private static final String RAW_EXIF = "exif\0";

    private PngNotes() {}

    static Orientation orientation(ByteBuffer file) throws Refusal {
        OrientationNotes notes = new OrientationNotes();
        // The eXIf chunk overrules EXIF in text.
        for (Chunks chunks = new Chunks(file); chunks.advance(); ) {
            if (chunks.name() == Chunks.EXIF) {
                notes.exif(chunks.data());
            }
        }
        int texts = 0;
        for (Chunks chunks = new Chunks(file); chunks.advance(); ) {
            int name = chunks.name();
            boolean isText = name == Chunks.TEXT || name == Chunks.PACKED_TEXT || name == Chunks.WORLD_TEXT;
            for (String keyword : isText ? List.of(XMP, RAW_EXIF, HEX_EXIF) : List.<String>of()) {
                if (Bytes.has(chunks.data(), 0, keyword)) {
                    if (++texts > MAX_TEXTS) {
                        throw new Refusal("has more than the limit of " + MAX_TEXTS + " text chunks of EXIF or XMP");
                    }
                    note(notes, keyword, name, Bytes.from(chunks.data(), keyword.length()));
                }
            }
        }
        return notes.orientation();
    }

    private static void note(OrientationNotes notes, String keyword, int name, ByteBuffer rest) {
        try {
            ByteBuffer text = text(name, rest);
            switch (keyword) {
                case XMP -> notes.xmp(text);
                case RAW_EXIF -> notes.exif(text);
                default -> {
                    // ImageMagick writes an empty line, a name and a length before the digits.
                    String lines = Bytes.text(text.limit(Math.min(text.limit(), MAX_TEXT_BYTES)));
                    String digits = lines.split("\n", 4)[3].replaceAll("\\s", "");
                    notes.exif(ByteBuffer.wrap(HexFormat.of().parseHex(digits, 0, digits.length() & -2)));
                }
            }
        } catch (IOException | IndexOutOfBoundsException | IllegalArgumentException broken) {
            // The pixels are as good without it.
        }
    }

    private static ByteBuffer text(int name, ByteBuffer rest) throws IOException {
        boolean compressed = name == Chunks.PACKED_TEXT;
        int at = compressed ? 1 : 0;
        if (name == Chunks.WORLD_TEXT) {
            compressed = u8(rest, 0) != 0;
            // A language and a translated keyword follow, each ended by a zero.
            at = 2;
            for (int zeros = 0; zeros < 2; at++) {
                zeros += u8(rest, at) == 0 ? 1 : 0;
            }
        }
        if (!compressed) {
            return Bytes.from(rest, at);
        }
        try (Deflate stream = new Deflate(Bytes.from(rest, at))) {
            byte[] text = new byte[MAX_TEXT_BYTES];
            return ByteBuffer.wrap(text, 0, stream.read(text));
        }
    }
}
