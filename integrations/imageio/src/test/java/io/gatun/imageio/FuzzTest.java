package io.gatun.imageio;

import static io.gatun.imageio.TestFiles.join;
import static io.gatun.imageio.TestFiles.sample;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds and runs {@code native/tests/fuzzer.c}. An input that fails is left in {@code target/fuzzer}. */
class FuzzTest {
    private static final Path ROOT = Path.of(System.getProperty("gatun.root", "."));
    private static final Path BUILD = ROOT.resolve("target/fuzzer");

    /** The bytes after a file that choose the fuzzer's canvas. */
    private static final int CHOICES = 6;

    @TempDir
    Path corpus;

    @Test
    @Tag("fuzz")
    void briefly() throws Exception {
        fuzz(1, 100_000);
    }

    @Test
    @Tag("soak")
    void atLength() throws Exception {
        fuzz(2, Integer.getInteger("gatun.fuzzRuns", 3_000_000));
    }

    private void fuzz(int seed, int runs) throws Exception {
        writeCorpus(new Random(seed));
        run(
                "cmake",
                "-DSOURCE=" + ROOT.resolve("integrations/imageio/native"),
                "-DBUILD=" + BUILD,
                "-DTARGET=gatun_fuzzer",
                "-DOPTIONS=-DGATUN_FUZZ=ON",
                "-P",
                ROOT.resolve("cmake/Build.cmake").toString());
        String log = run(
                BUILD.resolve("gatun_fuzzer").toString(),
                "-seed=" + seed,
                "-runs=" + runs,
                "-reload=0",
                corpus.toString());
        assertTrue(log.contains("Done " + runs + " runs"), log);
    }

    private void writeCorpus(Random random) throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (String kind : List.of(
                "jpeg", "jpeg progressive", "jpeg restarts", "jpeg arithmetic", "jpeg arithmetic-progressive")) {
            files.add(sample(kind, 40, 33));
        }
        for (int i = 0; i < 40; i++) {
            files.add(RandomJpeg.of(random, random.nextInt(1, 70), random.nextInt(1, 70)));
        }
        // The C is given a WebP from its pixels' chunk on.
        for (byte[] webP : List.of(sample("webp", 3, 2), sample("webp lossy", 125, 75))) {
            files.add(Arrays.copyOfRange(webP, webP[15] == 'X' ? 40 : 12, webP.length));
        }
        byte[] deflated = TestFiles.deflate(sample("bmp BI_RLE8", 9, 9));
        for (int i = 0; i < 4 * files.size(); i++) {
            byte[] choices = new byte[CHOICES];
            if (i >= files.size()) {
                random.nextBytes(choices);
                choices[CHOICES - 1] = 0;
            }
            Files.write(corpus.resolve("file" + i), join(files.get(i % files.size()), choices));
        }
        Files.write(corpus.resolve("deflated"), join(deflated, new byte[] {0, 0, 0, 16, 0, 0}));
    }

    private static String run(String... command) throws IOException, InterruptedException {
        Path log = Files.createDirectories(BUILD).resolve("log");
        int status = new ProcessBuilder(command)
                .directory(BUILD.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();
        List<String> lines = Files.readAllLines(log);
        String end = String.join("\n", lines.subList(Math.max(lines.size() - 80, 0), lines.size()));
        assertEquals(0, status, end);
        return end;
    }
}
