package io.gatun.process;

import static io.gatun.process.ChildJvm.assertContains;

import io.gatun.Device;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Races and leaks, each in a JVM of its own: briefly here, and at length under the tag {@code soak}. */
class EnduranceTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"1,natural", "1,staged", "8,natural", "1,builtin"})
    void racingCallsAreRightOrRefused(int contexts, String transport) throws Exception {
        race(contexts, transport, 300);
    }

    @Tag("slow")
    @Test
    void racingCallsOnManyContextsAreRightOrRefused() throws Exception {
        race(32, "natural", 300);
    }

    @Tag("soak")
    @ParameterizedTest
    @CsvSource({"1,natural", "1,staged", "8,natural", "8,staged", "32,natural", "1,builtin", "8,builtin"})
    void racingCallsAreRightOrRefusedAtLength(int contexts, String transport) throws Exception {
        race(contexts, transport, 10_000);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"close,natural", "forget,natural", "close,builtin", "forget,builtin"})
    void memoryStaysFlat(String habit, String transport) throws Exception {
        soak(jvm(transport), 60_000, habit);
    }

    @Tag("soak")
    @ParameterizedTest
    @CsvSource({"close,natural", "forget,natural", "close,builtin", "forget,builtin"})
    void memoryStaysFlatOverAMillionOperations(String habit, String transport) throws Exception {
        // PoCL takes about four minutes on two cores.
        soak(jvm(transport).hungAfter(Duration.ofMinutes(20)), 1_000_000, habit);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"natural", "builtin"})
    void forgottenResultsLevelOffAndAnIdlePoolShrinks(String transport) throws Exception {
        report(jvm(transport).run(ForgetfulProgram.class));
    }

    /** With one carrier, a virtual thread that kept it would stop all the others. */
    @ParameterizedTest
    @ValueSource(strings = {"platform", "virtual"})
    void warmCallsWaitForNoOtherThreadsSlowWork(String threads) throws Exception {
        report(new ChildJvm(folder)
                .property(
                        "gatun.device",
                        Device.all().stream()
                                .filter(device -> !device.isGpu())
                                .findFirst()
                                .orElseThrow()
                                .platform())
                // The held launch keeps one of PoCL's threads, and the other context needs a second.
                .environment("POCL_MAX_PTHREAD_COUNT", 2)
                .property("jdk.virtualThreadScheduler.parallelism", 1)
                .property("jdk.virtualThreadScheduler.maxPoolSize", 1)
                .run(StallsProgram.class, threads));
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"natural", "staged", "builtin"})
    void warmCallsRunDuringCopiesAndCollections(String transport) throws Exception {
        report(jvm(transport)
                .options("-XX:+UseG1GC", "-XX:+ExplicitGCInvokesConcurrent")
                .run(OverlapProgram.class));
    }

    private ChildJvm jvm(String transport) throws IOException {
        return new ChildJvm(folder)
                .property(transport.equals("builtin") ? "gatun.device" : "gatun.transfers", transport);
    }

    private void race(int contexts, String transport, int steps) throws Exception {
        report(jvm(transport).run(RaceProgram.class, Integer.toString(contexts), Integer.toString(steps)));
    }

    private void soak(ChildJvm jvm, int operations, String habit) throws Exception {
        // A heap that is resident from the start cannot be mistaken for a leak, and a leak in it ends the run.
        report(jvm.options("-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch")
                .run(SoakProgram.class, Integer.toString(operations), habit));
    }

    private static void report(String output) {
        assertContains(output, "finished");
        System.out.print(output);
    }
}
