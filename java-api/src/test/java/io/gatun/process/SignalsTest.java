package io.gatun.process;

import static io.gatun.process.ChildJvm.assertContains;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.gatun.Device;
import io.gatun.process.SignalsProgram.Ending;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The property {@code gatun.signalRuns} sets how often each repeated test runs its program. */
class SignalsTest {
    private static final int KILLED_BY_SIGINT = 130;

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"INTERRUPT", "HALT"})
    void javaBehavesNormallyAndEndsCleanly(Ending ending) {
        repeat(1, ending);
    }

    @Test
    void handlersAreRestoredWithoutTheGuard() throws Exception {
        run(new ChildJvm(folder).property("gatun.signalGuard", false), Ending.RETURN);
    }

    /** As when another library in the process uses LLVM too. */
    @Test
    @Tag("slow")
    void anLlvmThatWasLoadedBeforeTheDriverIsGuarded() throws Exception {
        Device.all();
        String llvm = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("/libLLVM"))
                .map(line -> line.substring(line.indexOf('/')))
                .findFirst()
                .orElseThrow(() -> new AssertionError("expected a driver that loads libLLVM, such as PoCL"));
        run(withColdCompiler().environment("LD_PRELOAD", llvm), Ending.RETURN);
    }

    @ParameterizedTest
    @EnumSource
    @Tag("soak")
    void thirtyRunsEndCleanly(Ending ending) {
        repeat(30, ending);
    }

    private void repeat(int usualRuns, Ending ending) {
        int runs = Integer.getInteger("gatun.signalRuns", usualRuns);
        assertAll(runs + " runs", IntStream.range(0, runs).mapToObj(run -> () -> run(withColdCompiler(), ending)));
    }

    private ChildJvm withColdCompiler() throws IOException {
        return new ChildJvm(folder).environment("POCL_CACHE_DIR", Files.createTempDirectory(folder, "pocl"));
    }

    private static void run(ChildJvm jvm, Ending ending) throws Exception {
        // A shell's background job inherits an ignored SIGINT, and a JVM leaves it so.
        jvm.through("env", "--default-signal=INT").options(Throwers.KEEP_INTERPRETED);
        try (ChildJvm.Running child = jvm.start(SignalsProgram.class, ending.name())) {
            child.awaitOutput(SignalsProgram.READY);
            if (ending == Ending.INTERRUPT) {
                child.interrupt();
            }
            String output = child.awaitExit(ending == Ending.INTERRUPT ? KILLED_BY_SIGINT : 0);
            assertFalse(output.contains("Exception") || output.contains("fatal error"), output);
            if (ending != Ending.HALT) {
                assertContains(output, SignalsProgram.HOOK_RAN);
            }
        }
    }
}
