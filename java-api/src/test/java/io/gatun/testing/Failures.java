package io.gatun.testing;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.function.Executable;

public final class Failures {
    private Failures() {}

    /** Asserts that the call throws, with a message that has every one of {@code parts}. */
    public static void assertFails(Class<? extends Throwable> type, Executable call, String... parts) {
        String message = assertThrows(type, call).getMessage();
        for (String part : parts) {
            assertTrue(message.contains(part), () -> "expected \"" + part + "\" in: " + message);
        }
    }

    public static void assertRefused(Executable call, String... parts) {
        assertFails(IllegalArgumentException.class, call, parts);
    }
}
