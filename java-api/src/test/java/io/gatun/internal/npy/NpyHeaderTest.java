package io.gatun.internal.npy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.DType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

public class NpyHeaderTest {
    private static final String PLAIN = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }";
    private static final NpyHeader PLAIN_HEADER =
            new NpyHeader(DType.F32, ByteOrder.LITTLE_ENDIAN, false, List.of(2L, 3L));

    public static byte[] header(int version, String dictionary) {
        ByteBuffer bytes = ByteBuffer.allocate((version == 1 ? 10 : 12) + dictionary.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(new byte[] {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', (byte) version, 0});
        if (version == 1) {
            bytes.putShort((short) dictionary.length());
        } else {
            bytes.putInt(dictionary.length());
        }
        return bytes.put(dictionary.getBytes(ISO_8859_1)).array();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                PLAIN + "      \n",
                "{\"shape\":(2,3,),\"fortran_order\":False,\"descr\":\"<f4\"}",
                "{'descr': '<f4', 'fortran_order': False, 'shape': (2L, 3L)}",
            })
    void readsEachSpellingInEachVersion(String dictionary) throws IOException {
        for (int version = 1; version <= 3; version++) {
            assertEquals(PLAIN_HEADER, read(header(version, dictionary)));
        }
    }

    @Test
    void writesWhatNumpyWrites() {
        assertArrayEquals(
                header(1, "%-117s\n".formatted(PLAIN)), PLAIN_HEADER.encode().array());
        NpyHeader vector = new NpyHeader(DType.U8, ByteOrder.LITTLE_ENDIAN, false, List.of(5L));
        assertArrayEquals(
                header(1, "%-117s\n".formatted("{'descr': '|u1', 'fortran_order': False, 'shape': (5,), }")),
                vector.encode().array());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            '<f4'  ; '<c8'                        ; the type '<c8' is not supported
            '<f4'  ; '|O'                         ; the type '|O' is not supported
            '<f4'  ; [('a', '<f4')]               ; a structured type is not supported
            False  ; 0                            ; fortran_order is 0
            (2, 3) ; (2, -3)                      ; not negative
            (2, 3) ; (2,, 3)                      ; whole numbers
            (2, 3) ; 6                            ; expected a tuple
            (2, 3) ; (1,1,1,1,1,1,1,1,1)          ; at most 8 axes
            (2, 3) ; (4294967296, 4294967296)     ; under 2^63 bytes
            (2, 3) ; (0, 99999999999999999999999) ; under 2^63 bytes
            (2, 3) ; (2, 3), 'shape': (1,)        ; expected a dictionary
            (2, 3) ; (2, 3), 'more': True         ; expected a dictionary
            shape  ; size                         ; expected a dictionary
            }      ; ]                            ; expected a dictionary
            """)
    void namesWhatIsWrong(String right, String wrong, String message) {
        assertRefused(header(1, PLAIN.replace(right, wrong)), message);
    }

    @Test
    void refusesOtherFiles() {
        assertRefused(new byte[0], "not a .npy file");
        assertRefused("PK\3\4 and so on".getBytes(ISO_8859_1), ".npz");
        assertRefused(header(4, PLAIN), "version 4.0");
        assertRefused(Arrays.copyOf(header(1, PLAIN), 30), "truncated");
    }

    @Test
    void refusesAHugeHeaderWithoutReadingIt() {
        byte[] bytes = header(2, PLAIN);
        Arrays.fill(bytes, 8, 12, (byte) 0xff);
        assertRefused(bytes, "claims 4294967295 bytes; the limit is 65535");
    }

    @Test
    void aDamagedHeaderIsRefusedOrReadsAsAValidOne() {
        List<String> pieces = List.of(
                "'",
                "\"",
                "(",
                ")",
                "[",
                "{",
                "}",
                ",",
                ":",
                " ",
                "-",
                "L",
                "0",
                "9".repeat(19),
                "True",
                "\n",
                "\0",
                "'shape'",
                "(".repeat(9000),
                " ".repeat(9000));
        int accepted = 0;
        int rounds = 20_000;
        for (long seed = 0; seed < rounds; seed++) {
            Random random = new Random(seed * 7919);
            StringBuilder text = new StringBuilder(PLAIN);
            for (int edits = random.nextInt(4); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                text.replace(at, at + random.nextInt(3), pieces.get(random.nextInt(pieces.size())));
            }
            byte[] bytes = header(1 + random.nextInt(3), text.toString());
            if (random.nextBoolean()) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            }
            try {
                NpyHeader header = read(bytes);
                assertTrue(header.dataBytes() >= 0, "seed " + seed);
                assertEquals(header.shape(), read(header.encode().array()).shape(), "seed " + seed);
                accepted++;
            } catch (IOException e) {
                assertTrue(e.getMessage().matches("[ -~]{10,250}"), "seed " + seed + ": " + e.getMessage());
            } catch (RuntimeException | StackOverflowError e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
        assertTrue(accepted > rounds / 20 && accepted < rounds / 2, accepted + " were accepted");
    }

    private static NpyHeader read(byte[] bytes) throws IOException {
        return NpyHeader.read(new ByteArrayInputStream(bytes));
    }

    private static void assertRefused(byte[] bytes, String message) {
        String actual = assertThrows(IOException.class, () -> read(bytes)).getMessage();
        assertTrue(actual.contains(message), actual);
    }
}
