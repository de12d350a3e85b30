package io.gatun.process;

import io.gatun.Context;
import io.gatun.Device;
import io.gatun.GatunException;

/** Opens a context and uses it, or prints why it cannot. Given a folder, it tries again with that as gatun.tmpdir. */
public final class StartUpProgram {
    static final String WORKS = "Gatun works";
    static final String REFUSED = "GatunException: ";

    private StartUpProgram() {}

    public static void main(String[] arguments) {
        attempt();
        if (arguments.length > 0) {
            System.setProperty("gatun.tmpdir", arguments[0]);
            attempt();
        }
    }

    private static void attempt() {
        try {
            // Unlike Context.open(), this does not fall back on the built-in device.
            Device.all();
            try (Context context = Context.open()) {
                AddKernel.runAndCheck(context);
            }
            System.out.println(WORKS);
        } catch (GatunException failure) {
            System.out.println(REFUSED + failure.getMessage());
        }
    }
}
