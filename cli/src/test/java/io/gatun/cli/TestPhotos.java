package io.gatun.cli;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/** Pictures and folders for the tests. */
public final class TestPhotos {
    private TestPhotos() {}

    /** Random colours, seeded by the size. */
    public static BufferedImage noise(int width, int height) {
        int[] colours =
                new Random(31L * width + height).ints((long) width * height).toArray();
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, width, height, colours, 0, width);
        return image;
    }

    public static Path writePng(Path file, int width, int height) throws IOException {
        Files.createDirectories(file.getParent());
        ImageIO.write(noise(width, height), "png", file.toFile());
        return file;
    }

    public static List<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }
}
