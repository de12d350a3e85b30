package io.gatun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.ops.Ops;
import io.gatun.testing.KernelShape;
import io.gatun.testing.Launches;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProfilingTest {
    @ParameterizedTest
    @EnumSource(names = {"BUILT_IN", "CPU"})
    void everyLaunchAndTransferIsAnEventWithItsDeviceTime(KernelShape shape) throws Exception {
        List<RecordedEvent> events = Launches.record(() -> work(shape, "true"));
        assertEquals(
                3000,
                Launches.values(events, "kernel").stream()
                        .filter("elementwise_hypot"::equals)
                        .count());
        assertEquals(
                List.of("download", "upload"),
                Launches.values(events, "kind").stream().sorted().toList());
        assertTrue(events.stream()
                .allMatch(event -> !event.getDuration("deviceTime").isNegative()));
        assertTrue(events.stream()
                .anyMatch(event -> event.getDuration("deviceTime").isPositive()));
        assertTrue(events.stream()
                .filter(event -> event.hasField("bytes"))
                .allMatch(event -> event.getLong("bytes") == 400));
    }

    @Test
    void thereAreNoneUnlessAskedFor() throws Exception {
        assertEquals(List.of(), Launches.record(() -> work(KernelShape.CPU, "false")));
    }

    private static void work(KernelShape shape, String profile) {
        try (Context context = shape.open("gatun.profile", profile, "gatun.transfers", "staged")) {
            Tensor x = context.tensor(new float[100], 100);
            for (int i = 0; i < 3000; i++) {
                Ops.hypotInto(x, x, x);
            }
            assertEquals(100, x.toFloatArray().length);
        }
    }
}
