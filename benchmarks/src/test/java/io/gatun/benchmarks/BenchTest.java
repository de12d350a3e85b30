package io.gatun.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.Device;
import io.gatun.benchmarks.latency.PlannedLaunch;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class BenchTest {
    @Test
    void badArgumentsAreRefusedWithTheValidOnes() {
        assertRefused("\"hypo\"; expected one of copy, hypot, length-3", "hypo");
        assertRefused("--quick", "--fast");
        assertRefused("mutually exclusive", "--sweep", "--stream");
        assertRefused("writable folder", "--tsv", "no/such/folder/out.tsv");
        assertRefused("reads TSV files", "--chart", "out.svg");
    }

    /** The C baseline reaches into the library, which could change under it. */
    @Test
    void theLatencyLaunchCanBeSpelledOutForC() throws IOException {
        PlannedLaunch launch = PlannedLaunch.ofNormalize(Device.all().getFirst(), 768);
        assertTrue(launch.source().contains(launch.kernel()), launch.kernel());
        assertEquals(List.of("buffer:3072", "long:0"), launch.arguments().subList(0, 2));
    }

    private static void assertRefused(String expected, String... arguments) {
        StringWriter errors = new StringWriter();
        assertEquals(2, Bench.commandLine().setErr(new PrintWriter(errors)).execute(arguments));
        assertTrue(errors.toString().contains(expected), errors.toString());
    }
}
