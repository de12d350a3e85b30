package io.gatun.imageio;

import static io.gatun.imageio.TestFiles.deflate;
import static io.gatun.imageio.TestFiles.encode;
import static io.gatun.imageio.TestFiles.insert;
import static io.gatun.imageio.TestFiles.join;
import static io.gatun.imageio.TestFiles.noise;
import static io.gatun.imageio.TestFiles.pngChunk;
import static io.gatun.imageio.TestFiles.sample;
import static io.gatun.imageio.TestFiles.text;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.Device;
import io.gatun.ops.Preprocess;
import io.gatun.ops.Resize;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Small files that ask for much memory or time. Each comes eight times in a batch, on eight threads and a small heap. */
class CostlyFilesTest {
    private static final int COPIES = 8;
    private static final String READ = "is read";

    @Test
    void eachIsReadOrRefusedAlone(@TempDir Path folder) throws Exception {
        byte[] dot = encode(noise(1, 1), "png");
        byte[] xmp = pngChunk("zTXt", join(text("XML:com.adobe.xmp\0\0"), deflate(new byte[1 << 20])));
        List<Map.Entry<byte[], String>> outcomes = new ArrayList<>();
        outcomes.add(Map.entry(encode(noise(1, 29_000), "png"), READ));
        outcomes.add(Map.entry(encode(noise(250_000, 1), "png"), "the recipe cannot take its size"));
        outcomes.add(Map.entry(blackPng(20_000_000), "the limit on a side is 250000"));
        outcomes.add(Map.entry(insert(dot, 33, repeat(pngChunk("IDAT", new byte[0]), 3_000_000)), READ));
        outcomes.add(Map.entry(insert(dot, 33, repeat(xmp, 16)), READ));
        outcomes.add(Map.entry(insert(dot, 33, repeat(xmp, 300)), "the limit of 16 text chunks"));
        outcomes.add(Map.entry(arithmetic(7000, 4, 1), "7000 x 7000 pixels in only"));
        outcomes.add(Map.entry(arithmetic(4000, 1, 883), "the limit of 100 scans"));
        outcomes.add(Map.entry(tilesOfOneJpeg(), "far more pixels"));
        Files.write(folder.resolve("good"), sample("jpeg", 24, 20));
        List<byte[]> files = outcomes.stream().map(Map.Entry::getKey).toList();
        for (int i = 0; i < files.size(); i++) {
            Files.write(folder.resolve("costly" + i), files.get(i));
        }
        List<String> lines = ChildJvm.run(List.of(), List.of("-Xmx256m"), CostlyFilesTest.class, folder.toString())
                .lines()
                .toList();
        assertEquals(files.size(), lines.size(), lines.toString());
        for (int i = 0; i < files.size(); i++) {
            assertTrue(lines.get(i).contains(outcomes.get(i).getValue()), lines.get(i));
        }
    }

    public static void main(String[] arguments) {
        Path folder = Path.of(arguments[0]);
        Preprocess clip = Preprocess.clip().filter(Resize.Method.TORCHVISION_BICUBIC);
        try (Context context = Context.open(Device.builtIn(), COPIES)) {
            for (int i = 0; Files.exists(folder.resolve("costly" + i)); i++) {
                Path costly = folder.resolve("costly" + i);
                List<Path> files = IntStream.rangeClosed(0, COPIES)
                        .mapToObj(copy -> copy < COPIES ? costly : folder.resolve("good"))
                        .toList();
                try (PreprocessedBatch batch = new PictureDecoder().preprocessFiles(context, files, clip)) {
                    assertEquals(COPIES, batch.indices().getLast());
                    assertEquals(0, batch.failures().size() % COPIES);
                    System.out.println(
                            batch.failures().isEmpty() ? READ : batch.failures().get(0));
                }
            }
        }
    }

    private static byte[] repeat(byte[] part, int times) {
        return join(Collections.nCopies(times, part).toArray(byte[][]::new));
    }

    private static byte[] blackPng(int width) throws IOException {
        byte[] header =
                ByteBuffer.allocate(13).putInt(width).putInt(1).put((byte) 8).array();
        return join(text("\211PNG\r\n\32\n"), pngChunk("IHDR", header), pngChunk("IDAT", deflate(new byte[width + 1])));
    }

    /** A progressive, arithmetic-coded square. Its scans have no data, which that coding takes for zeros. */
    private static byte[] arithmetic(int side, int components, int scans) {
        ByteBuffer frame = ByteBuffer.allocate(10 + 3 * components).putChar((char) 0xffca);
        frame.putChar((char) (frame.limit() - 2))
                .put((byte) 8)
                .putInt(side << 16 | side)
                .put((byte) components);
        IntStream.rangeClosed(1, components).forEach(id -> frame.put(new byte[] {(byte) id, 0x11, 0}));
        return join(
                text("\377\330\377\333\0\103\0" + "\1".repeat(64)),
                frame.array(),
                repeat(text("\377\332\0\10\1\1\0\0\0\0"), scans),
                text("\377\331"));
    }

    private static byte[] tilesOfOneJpeg() throws IOException {
        int tiles = 40 * 40;
        byte[] jpeg = encode(new BufferedImage(4096, 4096, BufferedImage.TYPE_BYTE_GRAY), "jpeg");
        int[] tags = {256, 40, 257, 40, 258, 8, 259, 7, 262, 1, 322, 1, 323, 1, 324, 0, 325, 0};
        byte[] start = TestFiles.tiff(jpeg, tags);
        ByteBuffer file =
                ByteBuffer.wrap(Arrays.copyOf(start, start.length + 8 * tiles)).order(ByteOrder.LITTLE_ENDIAN);
        for (int list = 0; list < 2; list++) {
            int at = start.length + 4 * tiles * list;
            file.putInt(14 + 12 * (7 + list), tiles).putInt(18 + 12 * (7 + list), at);
            for (int tile = 0; tile < tiles; tile++) {
                file.putInt(at + 4 * tile, list == 0 ? start.length - jpeg.length : jpeg.length);
            }
        }
        return file.array();
    }
}
