package io.gatun.process;

import static io.gatun.process.ChildJvm.assertContains;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Races and leaks, each in a JVM of its own: briefly here, and at length under the tag {@code soak}. */
class EnduranceTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"1,natural", "1,staged", "8,natural"})
    void racingCallsAreRightOrRefused(int contexts, String transfers) throws Exception {
        race(contexts, transfers, 300);
    }

    @Tag("soak")
    @ParameterizedTest
    @CsvSource({"1,natural", "1,staged", "8,natural", "8,staged"})
    void racingCallsAreRightOrRefusedAtLength(int contexts, String transfers) throws Exception {
        race(contexts, transfers, 10_000);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"close", "forget"})
    void memoryStaysFlat(String habit) throws Exception {
        soak(60_000, habit);
    }

    @Tag("soak")
    @ParameterizedTest
    @ValueSource(strings = {"close", "forget"})
    void memoryStaysFlatOverAMillionOperations(String habit) throws Exception {
        soak(1_000_000, habit);
    }

    private void race(int contexts, String transfers, int steps) throws Exception {
        report(new ChildJvm(folder)
                .property("gatun.transfers", transfers)
                .run(RaceProgram.class, Integer.toString(contexts), Integer.toString(steps)));
    }

    private void soak(int operations, String habit) throws Exception {
        // A heap that is resident from the start cannot be mistaken for a leak, and a leak in it ends the run.
        report(new ChildJvm(folder)
                .options("-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch")
                .run(SoakProgram.class, Integer.toString(operations), habit));
    }

    private static void report(String output) {
        assertContains(output, "finished");
        System.out.print(output);
    }
}
