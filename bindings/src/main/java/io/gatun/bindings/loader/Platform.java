package io.gatun.bindings.loader;

import java.lang.foreign.Linker;
import java.util.Locale;

/** Names this JVM's platform as {@code cmake/Platform.cmake} does. */
final class Platform {
    static final String RELEASED =
            "linux-x86_64, linux-aarch64, linux-x86_64-musl, linux-aarch64-musl, windows-x86_64 and macos-aarch64";

    private Platform() {}

    static String name() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String architecture = System.getProperty("os.arch");
        if (system.startsWith("windows")) {
            system = "windows";
        } else if (system.startsWith("mac")) {
            system = "macos";
        }
        String name = system + "-" + (architecture.equals("amd64") ? "x86_64" : architecture);
        return system.equals("linux") && runsOnMusl() ? name + "-musl" : name;
    }

    /** Asks the C library that this process runs on, as a machine can have both. Only musl has this function. */
    private static boolean runsOnMusl() {
        try {
            return Linker.nativeLinker().defaultLookup().find("__freadahead").isPresent();
        } catch (UnsupportedOperationException noLinker) {
            return false;
        }
    }
}
