package io.gatun.internal.picture.codec;

import static io.gatun.internal.picture.codec.Bytes.u16;
import static io.gatun.internal.picture.codec.Bytes.u32;
import static io.gatun.internal.picture.codec.Bytes.u8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The first directory of tags in a TIFF or BigTIFF file, or in a block of EXIF data. */
public final class TiffDirectory {
    public enum Tag {
        WIDTH(256),
        HEIGHT(257),
        BITS_PER_SAMPLE(258),
        COMPRESSION(259),
        PHOTOMETRIC(262),
        FILL_ORDER(266),
        STRIP_OFFSETS(273),
        ORIENTATION(274),
        SAMPLES_PER_PIXEL(277),
        ROWS_PER_STRIP(278),
        STRIP_BYTE_COUNTS(279),
        PLANAR_CONFIGURATION(284),
        GROUP_3_OPTIONS(292),
        PREDICTOR(317),
        COLOUR_MAP(320),
        TILE_WIDTH(322),
        TILE_LENGTH(323),
        TILE_OFFSETS(324),
        TILE_BYTE_COUNTS(325),
        INK_SET(332),
        EXTRA_SAMPLES(338),
        SAMPLE_FORMAT(339),
        JPEG_TABLES(347),
        JPEG_PROCESS(512),
        JPEG_STREAM(513),
        JPEG_STREAM_LENGTH(514),
        JPEG_RESTART_INTERVAL(515),
        JPEG_Q_TABLES(519),
        JPEG_DC_TABLES(520),
        JPEG_AC_TABLES(521),
        YCBCR_COEFFICIENTS(529),
        YCBCR_SUBSAMPLING(530),
        REFERENCE_BLACK_WHITE(532),
        XMP(700);

        private final int number;

        Tag(int number) {
            this.number = number;
        }

        @Override
        public String toString() {
            return "the tag " + number + " (" + name().toLowerCase(Locale.ROOT).replace('_', ' ') + ")";
        }
    }

    public final ByteBuffer file;
    /** Whether the file holds every entry that the directory declares. */
    public final boolean whole;

    /** The size of a count or an offset. */
    private final int word;
    /** Where each tag's entry starts. */
    private final Map<Integer, Integer> entries = new HashMap<>();

    public TiffDirectory(ByteBuffer bytes) throws IOException {
        if (!Bytes.has(bytes, 0, "II") && !Bytes.has(bytes, 0, "MM")) {
            throw new IOException("the byte order is not marked");
        }
        file = bytes.duplicate().order(bytes.get(0) == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        word = u16(file, 2) == 43 ? 8 : 4;
        int countBytes = word == 8 ? 8 : 2;
        long start = unsigned(file, word, word);
        long count = unsigned(Bytes.part(file, start, countBytes), 0, countBytes);
        int entryBytes = 4 + 2 * word;
        for (int at = (int) start + countBytes; count > 0 && at <= file.limit() - entryBytes; at += entryBytes) {
            entries.put(u16(file, at), at);
            count--;
        }
        whole = count == 0;
    }

    private static long unsigned(ByteBuffer bytes, int at, int size) {
        return switch (size) {
            case 1 -> u8(bytes, at);
            case 2 -> u16(bytes, at);
            case 4 -> u32(bytes, at);
            default -> bytes.getLong(at);
        };
    }

    /** Returns how many values a tag has, which is 0 if it is absent. */
    public long count(Tag tag) {
        Integer entry = entries.get(tag.number);
        return entry == null ? 0 : unsigned(file, entry + 4, word);
    }

    public long number(Tag tag, long ifAbsent) throws IOException {
        return count(tag) == 0 ? ifAbsent : numberAt(tag, 0);
    }

    public long numberAt(Tag tag, long index) throws IOException {
        if (index >= count(tag)) {
            throw new IOException(tag + (count(tag) == 0 ? " is missing" : " has too few values"));
        }
        ByteBuffer values = bytes(tag);
        int size = (int) (values.limit() / count(tag));
        return unsigned(values, (int) index * size, size);
    }

    /** Replaces the values by a tag's, if it is there. A fraction is a numerator and a denominator of 32 bits each. */
    public void readFractions(Tag tag, float[] values) throws IOException {
        ByteBuffer stored = bytes(tag);
        for (int i = 0; i < values.length && count(tag) > 0; i++) {
            boolean fraction = stored.limit() == 8 * count(tag);
            values[i] = fraction ? (float) ((double) u32(stored, 8 * i) / u32(stored, 8 * i + 4)) : numberAt(tag, i);
        }
    }

    /** Returns a tag's values, which lie in its entry if they fit there. */
    public ByteBuffer bytes(Tag tag) throws IOException {
        Integer entry = entries.get(tag.number);
        if (entry == null) {
            return file.slice(0, 0);
        }
        int size = switch (u16(file, entry + 2)) {
            case 1, 2, 6, 7 -> 1;
            case 3, 8 -> 2;
            case 4, 9 -> 4;
            case 5, 16 -> 8;
            default -> throw new IOException(tag + " has a type that does not suit it");
        };
        long length = Math.min(count(tag), Integer.MAX_VALUE + 1L) * size;
        int value = entry + 4 + word;
        return Bytes.part(file, length <= word ? value : unsigned(file, value, word), length);
    }
}
