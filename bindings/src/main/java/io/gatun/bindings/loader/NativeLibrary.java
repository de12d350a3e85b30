package io.gatun.bindings.loader;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/**
 * Extracts {@code libgatun.so} from the jar, loads it for this class loader and removes the copy.
 *
 * <p>This runs at start-up, so the successful path avoids what is slow on first use: lambdas, {@code +} on strings,
 * and the {@code SecureRandom} behind {@code Files.createTempDirectory}.
 */
public final class NativeLibrary {
    private static final String FILE_NAME = "libgatun.so";
    private static final String FOLDER_REMEDY =
            "Set -Dgatun.tmpdir=FOLDER to a writable folder on a file system that is not mounted noexec.";

    private static boolean loaded;

    private NativeLibrary() {}

    /**
     * Loads the library, unless that is already done. A call that failed may be repeated.
     *
     * @throws UnsatisfiedLinkError naming the cause and the remedy
     */
    public static synchronized void load() {
        if (loaded) {
            return;
        }
        String platform = platform();
        Path parent = Path.of(System.getProperty("gatun.tmpdir", System.getProperty("java.io.tmpdir")))
                .toAbsolutePath();
        // A relative name follows the class when a shaded jar relocates the package.
        try (InputStream library =
                NativeLibrary.class.getResourceAsStream(platform.concat("/").concat(FILE_NAME))) {
            if (library == null) {
                throw new UnsatisfiedLinkError("This Gatun jar has no native library for " + platform
                        + ". Build Gatun on that platform; when repackaging the jar, keep its " + FILE_NAME + ".");
            }
            extractAndLoad(library, parent);
        } catch (IOException e) {
            throw failure(
                    "Cannot extract Gatun's native library: the temporary folder " + parent
                            + " is read-only, full or missing (" + e + "). " + FOLDER_REMEDY,
                    e);
        }
        loaded = true;
    }

    private static String platform() {
        String system = System.getProperty("os.name");
        String architecture = System.getProperty("os.arch");
        if ("Linux".equals(system)) {
            if ("amd64".equals(architecture) || "x86_64".equals(architecture)) {
                return "linux-x86_64";
            }
            if ("aarch64".equals(architecture)) {
                return "linux-aarch64";
            }
        }
        throw new UnsatisfiedLinkError("Gatun does not support " + system + " on " + architecture
                + ". Run it on Linux for x86-64 or AArch64, in a container or virtual machine if need be.");
    }

    private static void extractAndLoad(InputStream library, Path parent) throws IOException {
        Path folder = createPrivateFolder(parent);
        Path file = folder.resolve(FILE_NAME);
        try {
            Files.copy(library, file);
            link(file, parent);
        } finally {
            // A loaded library needs no name, so nothing is left behind even if the process is killed later.
            Files.deleteIfExists(file);
            Files.delete(folder);
        }
    }

    /** The name need not be secret: creation is atomic, and fails on anything that someone else has put there. */
    private static Path createPrivateFolder(Path parent) throws IOException {
        Set<PosixFilePermission> ownerOnly = Set.of(
                PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_WRITE, PosixFilePermission.OWNER_EXECUTE);
        for (int attempt = 1; ; attempt++) {
            Path folder = parent.resolve("gatun-".concat(Long.toHexString(System.nanoTime())));
            try {
                return Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(ownerOnly));
            } catch (FileAlreadyExistsException e) {
                if (attempt == 100) {
                    throw e;
                }
            }
        }
    }

    @SuppressWarnings("restricted")
    private static void link(Path file, Path parent) {
        try {
            System.load(file.toString());
        } catch (UnsatisfiedLinkError e) {
            throw failure(
                    "Cannot load Gatun's native library (" + e.getMessage() + "). Either the temporary folder " + parent
                            + " is mounted noexec, or the C library is musl or an older glibc than the jar was built"
                            + " for. " + FOLDER_REMEDY,
                    e);
        }
    }

    private static UnsatisfiedLinkError failure(String message, Throwable cause) {
        UnsatisfiedLinkError error = new UnsatisfiedLinkError(message);
        error.initCause(cause);
        return error;
    }
}
