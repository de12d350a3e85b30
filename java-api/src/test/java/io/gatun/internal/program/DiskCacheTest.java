package io.gatun.internal.program;

import static io.gatun.testing.Failures.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Context;
import io.gatun.DeviceKernel;
import io.gatun.Grid;
import io.gatun.Tensor;
import io.gatun.internal.driver.Kernel;
import io.gatun.ops.Ops;
import io.gatun.testing.Contexts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
    private static final FileTime LONG_AGO = FileTime.fromMillis(0);

    @TempDir
    Path folder;

    @Test
    void aSecondContextLoadsBinariesAndSignaturesAndRebuildsDamagedOnes() throws IOException {
        work();
        List<Path> files = files();
        assertEquals(2, files.size());
        for (Path file : files) {
            Files.setLastModifiedTime(file, LONG_AGO);
        }
        work();
        for (Path file : files) {
            assertEquals(LONG_AGO, Files.getLastModifiedTime(file), "nothing was built again");
            byte[] whole = Files.readAllBytes(file);
            Files.write(file, Arrays.copyOf(whole, whole.length - 100));
        }
        work();
        assertEquals(files, files());
    }

    @Test
    void anyDamageIsAMiss() throws IOException {
        DiskCache cache = new DiskCache(folder, DiskCache.MAX_BYTES);
        cache.write("key", entry(20, 1));
        Path file = files().getFirst();
        byte[] whole = Files.readAllBytes(file);
        for (int i = 0; i < whole.length; i++) {
            byte[] flipped = whole.clone();
            flipped[i] ^= 0x10;
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, i))) {
                Files.write(file, damaged);
                assertNull(cache.read("key"), "at byte " + i);
            }
        }
        Files.write(file, whole);
        assertEquals(entry(20, 1).parameters(), cache.read("key").parameters());
        assertNull(cache.read("other key"));
    }

    @Test
    void concurrentWritersNeverShowAMixture() {
        IntStream.range(0, 400).parallel().forEach(i -> {
            DiskCache cache = new DiskCache(folder, DiskCache.MAX_BYTES);
            cache.write("key", entry(50_000, i));
            byte[] binary = cache.read("key").binary();
            assertArrayEquals(entry(50_000, binary[0]).binary(), binary);
        });
    }

    @Test
    void theFolderIsBounded() throws IOException {
        DiskCache cache = new DiskCache(folder, 3500);
        for (int i = 0; i < 10; i++) {
            for (Path file : files()) {
                Files.setLastModifiedTime(file, LONG_AGO);
            }
            cache.write("key " + i, entry(1000, i));
        }
        assertEquals(3, files().size());
        assertNotNull(cache.read("key 9"));
    }

    @Test
    void aFolderThatOthersCanWriteOrThatCannotBeMadeIsNotUsed() throws IOException {
        DiskCache cache = new DiskCache(folder, DiskCache.MAX_BYTES);
        cache.write("key", entry(10, 1));
        DiskCache underAFile = new DiskCache(files().getFirst().resolve("cache"), DiskCache.MAX_BYTES);
        underAFile.write("key", entry(10, 1));
        assertNull(underAFile.read("key"));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertNull(cache.read("key"));
    }

    @Test
    void eachSystemHasItsUsualFolder() {
        String home = folder.toString();
        Map<String, String> named = Map.of("XDG_CACHE_HOME", home + "/xdg", "LOCALAPPDATA", home + "/local");
        assertEquals(folder.resolve(".cache/gatun"), DiskCache.usualFolder("Linux", Map.of(), home));
        assertEquals(folder.resolve("xdg/gatun"), DiskCache.usualFolder("Linux", named, home));
        assertEquals(folder.resolve("Library/Caches/gatun"), DiskCache.usualFolder("Mac OS X", Map.of(), home));
        assertEquals(folder.resolve("AppData/Local/gatun"), DiskCache.usualFolder("Windows 11", Map.of(), home));
        assertEquals(folder.resolve("local/gatun"), DiskCache.usualFolder("Windows 11", named, home));
        assertNull(DiskCache.usualFolder("Linux", Map.of(), "?"));
        assertNull(DiskCache.usualFolder("Linux", Map.of(), home + "\0"));
    }

    @Test
    void theFolderIsMadeWhateverItsName() {
        DiskCache cache = new DiskCache(folder.resolve("Zoë 数据/cache"), DiskCache.MAX_BYTES);
        cache.write("key", entry(10, 1));
        cache.write("key", entry(10, 2));
        assertArrayEquals(entry(10, 2).binary(), cache.read("key").binary());
    }

    private void work() {
        try (Context context = Contexts.openWith("gatun.cache", folder.toString())) {
            DeviceKernel kernel = context.kernel("kernel void put(global float *p, float x) { p[0] = x; }", "put");
            Tensor x = context.tensor(new float[] {0});
            kernel.launch(Grid.of(1), x, 3f);
            assertRefused(() -> kernel.launch(Grid.of(1), x, 3), "float x");
            assertTrue(Arrays.equals(
                    new float[] {5},
                    Ops.hypot(x, context.tensor(new float[] {4})).toFloatArray()));
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    private static DiskCache.Entry entry(int bytes, int fill) {
        byte[] binary = new byte[bytes];
        Arrays.fill(binary, (byte) fill);
        return new DiskCache.Entry(binary, List.of(new Kernel.Parameter("p", "float*", Kernel.Space.GLOBAL, true)));
    }
}
