package io.gatun.ops;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The folder {@code kernels/} of the checkout. */
public final class KernelFiles {
    public static final Path ROOT = Path.of(System.getProperty("gatun.root"), "kernels");

    private KernelFiles() {}

    static List<Path> endingIn(String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(ROOT)) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }

    /** Every source, joined. */
    public static String text() throws IOException {
        StringBuilder text = new StringBuilder();
        for (Path file : endingIn(".cl")) {
            text.append(Files.readString(file));
        }
        return text.toString();
    }
}
