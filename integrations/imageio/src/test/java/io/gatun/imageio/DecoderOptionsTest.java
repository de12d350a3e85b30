package io.gatun.imageio;

import static io.gatun.imageio.TestFiles.encode;
import static io.gatun.imageio.TestFiles.sample;
import static io.gatun.imageio.TestFiles.text;
import static io.gatun.imageio.TestFiles.values;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.DType;
import io.gatun.ops.Preprocess;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecoderOptionsTest {
    private final PictureDecoder decoder = new PictureDecoder();

    static Stream<Arguments> otherFormats() {
        return Stream.of(
                Arguments.of(
                        "\0\0\0\30ftypheic\0\0\0\0mif1heic", "HEIF, which needs the dependency io.gatun:gatun-heif"),
                Arguments.of(
                        "\0\0\0\30ftypavif\0\0\0\0mif1avif", "AVIF, which needs the dependency io.gatun:gatun-heif"),
                Arguments.of("\377\n\372", "JPEG XL;"),
                Arguments.of("\0\0\0\fJXL \r\n\207\n", "JPEG XL;"),
                Arguments.of("\0\0\0\fjP  \r\n\207\n", "JPEG 2000;"),
                Arguments.of("\211PNG\r\n\32\n\0\0\0\4CgBI", "Apple's CgBI form of PNG;"),
                Arguments.of("%PDF-1.7\n", "PDF;"),
                Arguments.of("\357\273\277<?xml version=\"1.0\"?>\r\n<!-- a logo -->\r\n<svg>", "SVG;"),
                Arguments.of("<html>Not found</html>", "HTML;"),
                Arguments.of("\0\0\0\30ftypisom", "MP4;"));
    }

    @ParameterizedTest
    @MethodSource("otherFormats")
    void aRefusalNamesTheFormat(String start, String name) {
        assertRefused("the format is " + name, decoder, text(start));
    }

    @Test
    void aRestrictedDecoderRefusesOtherFormatsByName() throws IOException {
        PictureDecoder web =
                decoder.only(PictureFormat.JPEG, PictureFormat.WEBP).allowIncomplete();
        assertEquals(24, web.decode(sample("jpeg", 24, 20)).width());
        assertEquals(3, web.decode(sample("webp", 3, 2)).width());
        assertRefused("the format is TIFF; expected JPEG or WebP", web, sample("tiff", 24, 20));
        assertRefused("the format is HEIF; expected JPEG or WebP", web, text("\0\0\0\30ftypheic"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"png", "tiff"})
    void blendingHasPillowsRounding(String format) throws IOException {
        BufferedImage image = new BufferedImage(3, 1, BufferedImage.TYPE_INT_ARGB);
        image.setRGB(0, 0, 3, 1, new int[] {0x00010203, 0x80405060, 0xff0a0b0c}, 0, 3);
        assertArrayEquals(
                new byte[] {-1, 100, 0, (byte) 159, 90, 48, 10, 11, 12},
                values(decoder.blendOver(255, 100, 0).decode(encode(image, format))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"png", "gif"})
    void aPalettesClearEntryShowsTheBackground(String format) throws IOException {
        byte[] levels = {0, 50};
        BufferedImage image = new BufferedImage(
                2, 1, BufferedImage.TYPE_BYTE_INDEXED, new IndexColorModel(8, 2, levels, levels, levels, 0));
        image.getRaster().setSample(1, 0, 0, 1);
        byte[] file = encode(image, format);
        assertArrayEquals(new byte[] {0, 0, 0, 50, 50, 50}, values(decoder.decode(file)));
        assertArrayEquals(
                new byte[] {7, 8, 9, 50, 50, 50},
                values(decoder.blendOver(7, 8, 9).decode(file)));
        assertThrows(IllegalArgumentException.class, () -> decoder.blendOver(0, 256, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"jpeg", "jpeg restarts", "png", "gif", "tiff", "tiff LZW", "tiff Deflate"})
    void aCutFileKeepsTheRowsThatItHas(String kind) throws IOException {
        byte[] file = sample(kind, 96, 128);
        byte[] cut = Arrays.copyOf(file, file.length * 2 / 3);
        assertThrows(IOException.class, () -> decoder.decode(cut));
        Pixels whole = decoder.allowIncomplete().decode(file);
        Pixels part = decoder.allowIncomplete().decode(cut);
        assertTrue(whole.incomplete().isEmpty());
        assertTrue(part.incomplete().orElseThrow().getMessage().startsWith("damaged"));
        assertEquals(whole.rgb().limit(96 * 3 * 32), part.rgb().limit(96 * 3 * 32));
        assertEquals(kind.startsWith("jpeg") ? -128 : 0, part.rgb().get(96 * 3 * 128 - 1));
    }

    @ParameterizedTest
    @EnumSource
    void aBatchSaysWhichFilesLackedPixels(Backend backend) throws IOException {
        byte[] file = sample("jpeg", 96, 128);
        byte[] cut = Arrays.copyOf(file, file.length / 2);
        PictureDecoder lenient = decoder.allowIncomplete();
        Preprocess same = Preprocess.stretch(128, 96).dtype(DType.U8).channelsLast();
        try (Context context = backend.open(2);
                PreprocessedBatch batch = lenient.preprocessBytes(context, List.of(file, new byte[0], cut), same)) {
            assertEquals(Set.of(1), batch.failures().keySet());
            assertEquals(Set.of(2), batch.incomplete().keySet());
            assertArrayEquals(
                    values(lenient.decode(cut)), batch.tensor().slice(0, 1, 2).toByteArray());
        }
    }

    private static void assertRefused(String start, PictureDecoder decoder, byte[] file) {
        String message =
                assertThrows(IOException.class, () -> decoder.decode(file)).getMessage();
        assertTrue(message.startsWith(start), message);
    }
}
