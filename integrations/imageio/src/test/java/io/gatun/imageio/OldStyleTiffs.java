package io.gatun.imageio;

import static io.gatun.imageio.TestFiles.join;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Wraps ImageIO's colour JPEG files, one for each strip, in the ways of TIFF 6's own JPEG compression. */
final class OldStyleTiffs {
    enum Headers {
        IN_EACH_STRIP,
        IN_THE_FIRST_STRIP,
        IN_A_STREAM,
        IN_A_STREAM_BUT_FOR_THE_SCAN,
        IN_TAGS
    }

    /** The data starts here, after the directory and its values. */
    private static final int DATA = 512;

    private OldStyleTiffs() {}

    static byte[] of(Headers headers, int width, int height, int stripRows, List<byte[]> jpegs, int... moreTags) {
        byte[] first = jpegs.getFirst();
        int scan = find(first, 0xda, 0);
        int codes = scan + 14;
        Map<Integer, int[]> tags = new TreeMap<>();
        byte[] data = new byte[0];
        switch (headers) {
            case IN_A_STREAM, IN_A_STREAM_BUT_FOR_THE_SCAN -> {
                data = join(Arrays.copyOf(first, headers == Headers.IN_A_STREAM ? codes : scan), new byte[3]);
                tags.put(513, new int[] {DATA});
                tags.put(514, new int[] {data.length - 3});
            }
            case IN_TAGS -> {
                data = Arrays.copyOf(first, scan);
                data[1] = 0;
                tags.put(519, tables(first, 0xdb, 0, 1));
                tags.put(520, tables(first, 0xc4, 0, 2));
                tags.put(521, tables(first, 0xc4, 1, 3));
            }
            default -> {}
        }
        int[] offsets = new int[jpegs.size()];
        int[] lengths = new int[jpegs.size()];
        for (int i = 0; i < offsets.length; i++) {
            int from = switch (headers) {
                case IN_EACH_STRIP -> 0;
                case IN_THE_FIRST_STRIP -> i == 0 ? 0 : codes;
                case IN_A_STREAM_BUT_FOR_THE_SCAN -> i == 0 ? scan : codes;
                default -> codes;
            };
            byte[] strip = Arrays.copyOfRange(jpegs.get(i), from, jpegs.get(i).length - 2);
            offsets[i] = DATA + data.length;
            lengths[i] = strip.length;
            data = join(data, strip);
        }
        tags.put(512, new int[] {1});
        tags.put(530, new int[] {2, 2});
        tags.put(258, new int[] {8, 8, 8});
        tags.put(273, offsets);
        tags.put(279, lengths);
        for (int[] pairs :
                List.of(new int[] {256, width, 257, height, 259, 6, 262, 6, 277, 3, 278, stripRows}, moreTags)) {
            for (int i = 0; i < pairs.length; i += 2) {
                tags.put(
                        pairs[i],
                        pairs[i] == 532 ? new int[] {pairs[i + 1], 255, 128, 255, 128, 255} : new int[] {pairs[i + 1]});
            }
        }
        return join(directory(tags), data);
    }

    private static byte[] directory(Map<Integer, int[]> tags) {
        ByteBuffer file =
                ByteBuffer.allocate(DATA).put(TestFiles.text("MM\0*")).putInt(8).putShort((short) tags.size());
        ByteBuffer lists = file.duplicate().position(DATA / 2);
        tags.forEach((tag, values) -> {
            file.putShort(tag.shortValue()).putShort((short) 4).putInt(values.length);
            file.putInt(values.length == 1 ? values[0] : lists.position());
            Arrays.stream(values).forEach(lists::putInt);
        });
        return file.array();
    }

    /** Where the tables of Y, Cb and Cr will lie, given which of the marker's segments have them. */
    private static int[] tables(byte[] jpeg, int marker, int luma, int chroma) {
        int shared = DATA + find(jpeg, marker, chroma) + 5;
        return new int[] {DATA + find(jpeg, marker, luma) + 5, shared, shared};
    }

    private static int find(byte[] jpeg, int marker, int skipped) {
        ByteBuffer bytes = ByteBuffer.wrap(jpeg);
        int at = 2;
        for (int seen = 0; bytes.getChar(at) != (0xff00 | marker) || seen++ < skipped; ) {
            at += 2 + bytes.getChar(at + 2);
        }
        return at;
    }
}
