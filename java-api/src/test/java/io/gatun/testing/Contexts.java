package io.gatun.testing;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.gatun.Context;
import java.util.HashMap;
import java.util.Map;

/** Opens contexts with the hidden settings that force one path or another. */
public final class Contexts {
    private Contexts() {}

    /** The release's tests on other platforms are of the built-in device, so they ask for its cases alone. */
    static void leaveOutOpenCl(boolean isOpenCl) {
        assumeFalse(isOpenCl && Boolean.getBoolean("gatun.test.builtInOnly"), "a case of OpenCL");
    }

    /** Takes property names and values in turn. */
    public static synchronized Context openWith(String... properties) {
        Map<String, String> before = new HashMap<>();
        for (int i = 0; i < properties.length; i += 2) {
            before.put(properties[i], System.setProperty(properties[i], properties[i + 1]));
        }
        try {
            return Context.open();
        } finally {
            before.forEach((name, value) -> {
                if (value == null) {
                    System.clearProperty(name);
                } else {
                    System.setProperty(name, value);
                }
            });
        }
    }
}
