package io.gatun.benchmarks.measure;

import io.gatun.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Starts the measurements that use JOCL, each in a process of its own. */
public final class JoclProgram {
    private JoclProgram() {}

    /** Why JOCL cannot run here, if it cannot. */
    public static Optional<String> missing(Device device) {
        if (Devices.isBuiltIn(device)) {
            return Optional.of("it needs an OpenCL device");
        }
        return ClassLoader.getSystemResource("org/jocl/CL.class") == null
                ? Optional.of("its jar is not on the class path")
                : Optional.empty();
    }

    /**
     * Runs a program that uses JOCL, and returns its last line. JOCL asks for libOpenCL.so, which only development
     * packages install, so the program gets a link of that name to the loader that Gatun has opened.
     */
    public static String run(Class<?> main, String... arguments) throws IOException {
        String loader = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("/libOpenCL.so"))
                .map(line -> line.substring(line.indexOf('/')))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("JOCL needs libOpenCL.so, and Gatun has not loaded one"));
        try (Scratch scratch = new Scratch()) {
            Files.createSymbolicLink(scratch.file("libOpenCL.so"), Path.of(loader));
            ProcessBuilder program = new ProcessBuilder(Processes.java(main, Jmh.QUIET, arguments));
            program.environment().merge("LD_LIBRARY_PATH", scratch.file(".").toString(), (old, own) -> own + ":" + old);
            return Processes.output(program).getLast();
        }
    }
}
