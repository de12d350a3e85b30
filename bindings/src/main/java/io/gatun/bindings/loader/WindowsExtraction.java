package io.gatun.bindings.loader;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A loaded DLL cannot be deleted. So each copy is named for its process, and a later process removes it. */
final class WindowsExtraction implements Extraction {
    private static final Pattern COPY = Pattern.compile("gatun-(\\d{1,10})-\\p{XDigit}+-gatun\\w*\\.dll");

    /** By this age a copy is loaded, and so safe from deletion, or else left by a process whose number was reused. */
    private static final long SETTLED_MILLIS = 60_000;

    private final Path file;

    WindowsExtraction(Path parent, String fileName) throws IOException {
        Path folder = loadable(parent);
        removeUnusedCopies(folder.toFile());
        file = folder.resolve("gatun-" + ProcessHandle.current().pid() + "-"
                + Long.toHexString(ThreadLocalRandom.current().nextLong()) + "-" + fileName);
    }

    /**
     * The JVM loads a DLL only by a path in the system's code page, which a user's name need not fit. Anyone may add a
     * file to ProgramData, and no other user can then change it.
     */
    private static Path loadable(Path parent) throws IOException {
        String shared = System.getenv("ProgramData");
        Charset codePage = Charset.forName(System.getProperty("sun.jnu.encoding"));
        String longName = parent.toRealPath().toString();
        return shared == null || codePage.newEncoder().canEncode(longName) ? parent : Path.of(shared);
    }

    private static void removeUnusedCopies(File folder) {
        String[] names = folder.list();
        for (String name : names == null ? new String[0] : names) {
            Matcher match = COPY.matcher(name);
            File copy = new File(folder, name);
            if (match.matches()
                    && (System.currentTimeMillis() - copy.lastModified() > SETTLED_MILLIS
                            || ProcessHandle.of(Long.parseLong(match.group(1))).isEmpty())) {
                copy.delete();
            }
        }
    }

    @Override
    public Path file() {
        return file;
    }

    /** Deleting succeeds only where the copy did not load. */
    @Override
    public void close() {
        file.toFile().delete();
    }
}
