package io.gatun.imageio;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.awt.image.BufferedImage;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerTest {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @Test
    void aSmallHeapServesManyLargePhotosAndFalseSizes(@TempDir Path folder) throws Exception {
        BufferedImage image = new BufferedImage(4000, 3000, BufferedImage.TYPE_BYTE_GRAY);
        image.createGraphics().drawImage(TestFiles.noise(40, 30), 0, 0, 4000, 3000, null);
        // What follows the end marker gives the file a phone photo's size.
        Path photo = Files.write(folder.resolve("photo.jpg"), Arrays.copyOf(TestFiles.encode(image, "jpeg"), 9 << 20));
        ChildJvm.run(List.of(), List.of("-Xmx256m", "-XX:TieredStopAtLevel=1"), ServerProgram.class, photo.toString());
    }

    @Test
    void oneClassLoaderAfterAnotherReadsOnTheCommonPool() throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String entry : CLASS_PATH.split(File.pathSeparator, -1)) {
            jars.add(Path.of(entry).toUri().toURL());
        }
        for (String kind : List.of("webp lossy", "jpeg")) {
            byte[] file = TestFiles.sample(kind, 125, 75);
            try (URLClassLoader loader =
                    new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
                Class<?> type = loader.loadClass(PictureDecoder.class.getName());
                FutureTask<Object> reading = new FutureTask<>(() -> type.getMethod("decode", byte[].class)
                        .invoke(type.getConstructor().newInstance(), (Object) file));
                ForkJoinPool.commonPool().execute(reading);
                Object pixels = reading.get();
                assertEquals(
                        new PictureDecoder().decode(file).rgb(),
                        pixels.getClass().getMethod("rgb").invoke(pixels));
            }
        }
    }
}
