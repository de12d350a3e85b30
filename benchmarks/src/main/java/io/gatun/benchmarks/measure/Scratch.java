package io.gatun.benchmarks.measure;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** A temporary folder, which is deleted with its contents on closing. */
public final class Scratch implements AutoCloseable {
    private final Path folder;

    public Scratch() throws IOException {
        folder = Files.createTempDirectory("gatun-bench");
    }

    public Path file(String name) {
        return folder.resolve(name);
    }

    /** Copies a resource of {@code owner}'s package here. */
    public Path extract(Class<?> owner, String name) throws IOException {
        try (InputStream bytes = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
            Files.copy(bytes, file(name));
        }
        return file(name);
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.toList().reversed()) {
                Files.delete(path);
            }
        }
    }
}
