package io.gatun.bindings.loader;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/**
 * Extracts a native library from its jar, and loads it for this module's class loader.
 *
 * <p>This runs at start-up, so the successful path avoids what is slow on first use: lambdas, and the
 * {@code SecureRandom} behind {@code Files.createTempDirectory}.
 */
public final class NativeLibrary {
    private static final String FOLDER_REMEDY =
            "Set -Dgatun.tmpdir=FOLDER to a writable folder on a file system that is not mounted noexec.";

    private static final Set<String> LOADED = new HashSet<>();

    private NativeLibrary() {}

    /**
     * Loads Gatun's host layer, as {@link #load(Class, String)} does.
     *
     * @throws UnsatisfiedLinkError naming the cause and the remedy
     */
    public static void load() {
        load(NativeLibrary.class, "gatun");
    }

    /**
     * Loads a library, unless that is already done. A call that failed may be repeated. The library's bindings belong
     * in this module, since it is the one that users grant native access.
     *
     * @param neighbour a class whose package holds a folder for each platform, with the library in it
     * @param name the library's name, without the system's prefix and extension
     * @throws UnsatisfiedLinkError naming the cause and the remedy
     */
    public static synchronized void load(Class<?> neighbour, String name) {
        if (LOADED.contains(name)) {
            return;
        }
        String platform = Platform.name();
        String fileName = System.mapLibraryName(name);
        File parent =
                new File(System.getProperty("gatun.tmpdir", System.getProperty("java.io.tmpdir"))).getAbsoluteFile();
        // A relative name follows the class when a shaded jar relocates the package.
        try (InputStream library = neighbour.getResourceAsStream(platform + "/" + fileName)) {
            if (library == null) {
                throw new UnsatisfiedLinkError("This Gatun jar has no native library for " + platform
                        + ". Gatun supports " + Platform.RELEASED + ". A release has all six, and an ordinary build"
                        + " only its own machine's; when repackaging a jar, keep its " + fileName + ".");
            }
            try (Extraction place = File.separatorChar == '\\'
                    ? new WindowsExtraction(parent.toPath(), fileName)
                    : new PosixExtraction(parent.toPath(), fileName)) {
                Files.copy(library, place.file());
                link(place.file(), parent);
            }
        } catch (IOException | InvalidPathException e) {
            throw failure(
                    "Cannot extract Gatun's native library: the temporary folder " + parent
                            + " is read-only, full or missing (" + e + "). " + FOLDER_REMEDY,
                    e);
        }
        LOADED.add(name);
    }

    /**
     * Opens a library that the system provides, for the life of the process.
     *
     * @param name a path, or a file's name for the system's own search
     * @return its symbols
     * @throws IllegalArgumentException if it cannot be opened
     */
    @SuppressWarnings("restricted")
    public static SymbolLookup ofSystem(String name) {
        return SymbolLookup.libraryLookup(name, Arena.global());
    }

    @SuppressWarnings("restricted")
    private static void link(Path file, File parent) {
        try {
            System.load(file.toString());
            // A second hold that is never let go: the library's threads and exit handler outlive any class loader.
            SymbolLookup.libraryLookup(file, Arena.global());
        } catch (UnsatisfiedLinkError e) {
            throw failure(
                    "Cannot load Gatun's native library (" + e.getMessage() + "). Either the temporary folder " + parent
                            + " is mounted noexec or otherwise barred from running code, or the system is older than"
                            + " the jar was built for. " + FOLDER_REMEDY,
                    e);
        }
    }

    private static UnsatisfiedLinkError failure(String message, Throwable cause) {
        UnsatisfiedLinkError error = new UnsatisfiedLinkError(message);
        error.initCause(cause);
        return error;
    }
}
