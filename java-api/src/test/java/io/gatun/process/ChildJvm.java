package io.gatun.process;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A JVM of its own for a program that could crash one, or that needs a different environment. */
final class ChildJvm {
    private final ProcessBuilder builder = new ProcessBuilder();
    private final List<String> launcher = new ArrayList<>();
    private final List<String> options = new ArrayList<>();
    private final Path log;
    private Duration limit = Duration.ofMinutes(3);

    /** The child runs in {@code folder}, where its output and any crash report go. */
    ChildJvm(Path folder) throws IOException {
        log = Files.createTempFile(folder, "output", ".txt");
        builder.directory(folder.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().remove("LD_PRELOAD");
        options("--enable-native-access=ALL-UNNAMED", "-XX:-CreateCoredumpOnCrash", "-XX:TieredStopAtLevel=1");
        property("gatun.cache", "off");
        property("gatun.device", System.getProperty("gatun.device", ""));
    }

    ChildJvm options(String... more) {
        options.addAll(List.of(more));
        return this;
    }

    ChildJvm property(String name, Object value) {
        return options("-D" + name + "=" + value);
    }

    ChildJvm environment(String name, Object value) {
        builder.environment().put(name, value.toString());
        return this;
    }

    /** Sets the time after which the child counts as hung. */
    ChildJvm hungAfter(Duration time) {
        limit = time;
        return this;
    }

    /** Puts {@link Shim} between Gatun and the drivers. */
    ChildJvm withShim() {
        return environment("LD_PRELOAD", Path.of(System.getProperty("gatun.nativeBuild"), "libgatun_shim.so"));
    }

    ChildJvm without(String... variables) {
        List.of(variables).forEach(builder.environment()::remove);
        return this;
    }

    /** Starts the JVM through a command that ends by executing its further arguments. */
    ChildJvm through(String... command) {
        launcher.addAll(List.of(command));
        return this;
    }

    Running start(Class<?> program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(launcher);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
        command.addAll(List.of("-cp", classPath, program.getName()));
        command.addAll(List.of(arguments));
        return new Running(builder.command(command).start(), log, limit);
    }

    /** Returns the output of a program that must succeed. */
    String run(Class<?> program, String... arguments) throws IOException, InterruptedException {
        try (Running child = start(program, arguments)) {
            return child.awaitExit(0);
        }
    }

    static void assertContains(String output, String... parts) {
        for (String part : parts) {
            assertTrue(output.contains(part), () -> "expected \"" + part + "\" in:\n" + output);
        }
    }

    record Running(Process process, Path log, Duration limit) implements AutoCloseable {
        void awaitOutput(String text) throws IOException, InterruptedException {
            Instant deadline = Instant.now().plus(limit);
            while (!output().contains(text)
                    && process.isAlive()
                    && Instant.now().isBefore(deadline)) {
                Thread.sleep(2);
            }
            assertContains(output(), text);
        }

        /** Does what Ctrl-C does. */
        void interrupt() throws IOException, InterruptedException {
            assertEquals(
                    0,
                    new ProcessBuilder("sh", "-c", "kill -INT " + process.pid())
                            .start()
                            .waitFor());
        }

        String awaitExit(int status) throws IOException, InterruptedException {
            if (!process.waitFor(limit.toSeconds(), TimeUnit.SECONDS)) {
                fail("the child did not end:\n" + output());
            }
            String output = output();
            assertEquals(status, process.exitValue(), output);
            return output;
        }

        private String output() throws IOException {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        }

        @Override
        public void close() {
            process.destroyForcibly();
        }
    }
}
