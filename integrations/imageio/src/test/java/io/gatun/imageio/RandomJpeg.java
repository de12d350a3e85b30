package io.gatun.imageio;

import static io.gatun.imageio.TestFiles.exif;
import static io.gatun.imageio.TestFiles.join;
import static io.gatun.imageio.TestFiles.text;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Writes a sound sequential JPEG file of random coefficients, with tables and sampling that no usual encoder gives. */
final class RandomJpeg {
    /** The factors of luma and of chroma, which a grey file lacks. */
    private static final int[][] SAMPLINGS = {
        {0x11},
        {0x22},
        {0x11, 0x11},
        {0x21, 0x11},
        {0x12, 0x11},
        {0x22, 0x11},
        {0x22, 0x11},
        {0x22, 0x12},
        {0x22, 0x21},
        {0x12, 0x12}
    };

    private static final int SIXTEEN_ZEROS = 0xf0;

    private final Random random;
    private final ByteArrayOutputStream file = new ByteArrayOutputStream();
    private int pendingBits = 1;

    private RandomJpeg(Random random) {
        this.random = random;
    }

    static byte[] of(Random random, int width, int height) {
        RandomJpeg writer = new RandomJpeg(random);
        writer.write(width, height);
        return writer.file.toByteArray();
    }

    private void write(int width, int height) {
        int[] sampling = SAMPLINGS[random.nextInt(SAMPLINGS.length)];
        int count = sampling.length == 1 ? 1 : 3;
        boolean deep = random.nextInt(4) == 0;
        file.writeBytes(bytes(0xff, 0xd8));
        segment(0xe1, join(text("Exif\0\0"), exif(1 + random.nextInt(8))));
        byte[] frame = bytes(8, height >> 8, height, width >> 8, width, count);
        byte[] scan = bytes(count);
        List<int[][]> codes = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            byte[] steps = bytes(random.ints(64, 1, 4)
                    .flatMap(q -> deep ? IntStream.of(0, q) : IntStream.of(q))
                    .toArray());
            segment(0xdb, join(bytes(deep ? 16 + i : i), steps));
            boolean shares = i == 2 && random.nextBoolean();
            codes.add(shares ? codes.getLast() : new int[][] {table(3 - i), table(16 + i)});
            frame = join(frame, bytes(i + 1, sampling[Math.min(i, 1)], i));
            scan = join(scan, bytes(i + 1, shares ? 0x21 : (3 - i) << 4 | i));
        }
        segment(deep ? 0xc1 : 0xc0, frame);
        int interval = random.nextBoolean() ? 0 : 1 + random.nextInt(1 + random.nextInt(40));
        segment(0xdd, bytes(0, interval));
        segment(0xda, join(scan, bytes(0, 63, 0)));

        int luma = count == 1 ? 0x11 : sampling[0];
        int units = Math.ceilDiv(width, 8 * (luma >> 4)) * Math.ceilDiv(height, 8 * (luma & 15));
        int detail = 1 << random.nextInt(8);
        int[] dc = new int[count];
        boolean flat = random.nextInt(4) == 0;
        for (int unit = 0; unit < units; unit++) {
            if (interval > 0 && unit > 0 && unit % interval == 0) {
                marker(0xd0 + (unit / interval - 1) % 8);
                dc = new int[count];
            }
            flat ^= random.nextInt(flat ? 300 : 100) == 0;
            for (int i = 0; i < count; i++) {
                int factors = i == 0 ? luma : sampling[1];
                for (int block = 0; block < (factors >> 4) * (factors & 15); block++) {
                    int next = flat ? dc[i] : random.nextInt(-300, 300) >> random.nextInt(6);
                    symbol(codes.get(i)[0], 0, next - dc[i]);
                    dc[i] = next;
                    coefficients(codes.get(i)[1], flat ? 0 : random.nextInt(detail + 1));
                }
            }
        }
        marker(0xd9);
        byte[] trailer = new byte[random.nextInt(8) == 0 ? random.nextInt(9000) : 0];
        random.nextBytes(trailer);
        file.writeBytes(trailer);
    }

    private void coefficients(int[] codes, int density) {
        int zeros = 0;
        for (int place = 1; place < 64; place++) {
            int value = random.nextInt(48 + place) < density ? random.nextInt(-40, 40) >> random.nextInt(6) : 0;
            if (value == 0) {
                zeros++;
                continue;
            }
            for (; zeros >= 16; zeros -= 16) {
                symbol(codes, 15, 0);
            }
            symbol(codes, zeros, value);
            zeros = 0;
        }
        if (zeros > 0) {
            symbol(codes, 0, 0);
        }
    }

    /** Returns each meaning's code, under a leading one. Mostly the likelier meanings have the shorter codes. */
    private int[] table(int number) {
        List<Integer> meanings = new ArrayList<>(IntStream.range(0, number < 16 ? 12 : 256)
                .filter(meaning -> number < 16 || meaning == 0 || meaning == SIXTEEN_ZEROS || (meaning - 1 & 15) < 10)
                .boxed()
                .toList());
        Collections.shuffle(random.nextInt(4) == 0 ? meanings : meanings.subList(0, 6), random);
        int[] counts = new int[16];
        int[] codes = new int[256];
        int taken = 0;
        int bits = 1;
        for (int i = 0; i < meanings.size(); i++) {
            while (bits < 16
                    && (taken + (2 << (16 - bits)) + meanings.size() - i > 1 << 16 || random.nextInt(3 + i) == 0)) {
                bits++;
            }
            codes[meanings.get(i)] = (1 << 16 | taken) >> (16 - bits);
            taken += 1 << (16 - bits);
            counts[bits - 1]++;
        }
        segment(
                0xc4,
                join(
                        bytes(number),
                        bytes(counts),
                        bytes(meanings.stream().mapToInt(m -> m).toArray())));
        return codes;
    }

    private void symbol(int[] codes, int zeros, int value) {
        int size = Integer.SIZE - Integer.numberOfLeadingZeros(Math.abs(value));
        int code = codes[zeros << 4 | size];
        put(code, Integer.SIZE - 1 - Integer.numberOfLeadingZeros(code));
        put(value < 0 ? value - 1 : value, size);
    }

    private void put(int bits, int count) {
        while (count-- > 0) {
            pendingBits = pendingBits << 1 | (bits >> count & 1);
            if (pendingBits > 255) {
                file.writeBytes(pendingBits == 511 ? bytes(255, 0) : bytes(pendingBits));
                pendingBits = 1;
            }
        }
    }

    private void marker(int marker) {
        while (pendingBits != 1) {
            put(1, 1);
        }
        file.writeBytes(random.nextInt(20) == 0 ? bytes(0xff, 0xff, marker) : bytes(0xff, marker));
    }

    private void segment(int marker, byte[] data) {
        file.writeBytes(join(bytes(0xff, marker, (data.length + 2) >> 8, data.length + 2), data));
    }

    private static byte[] bytes(int... values) {
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < values.length; i++) {
            bytes[i] = (byte) values[i];
        }
        return bytes;
    }
}
