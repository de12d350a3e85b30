package io.gatun.bindings.loader;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** A private folder. A loaded library needs no name, so nothing is left even if the process is killed later. */
final class PosixExtraction implements Extraction {
    private final Path folder;
    private final Path file;

    PosixExtraction(Path parent, String fileName) throws IOException {
        folder = createPrivateFolder(parent);
        file = folder.resolve(fileName);
    }

    /** The name need not be secret: creation is atomic, and fails on anything that someone else has put there. */
    private static Path createPrivateFolder(Path parent) throws IOException {
        Set<PosixFilePermission> ownerOnly = Set.of(
                PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_WRITE, PosixFilePermission.OWNER_EXECUTE);
        for (int attempt = 1; ; attempt++) {
            Path folder = parent.resolve("gatun-" + Long.toHexString(System.nanoTime()));
            try {
                return Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(ownerOnly));
            } catch (FileAlreadyExistsException e) {
                if (attempt == 100) {
                    throw e;
                }
            }
        }
    }

    @Override
    public Path file() {
        return file;
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(file);
        Files.delete(folder);
    }
}
