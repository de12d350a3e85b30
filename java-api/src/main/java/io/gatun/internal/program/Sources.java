package io.gatun.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gatun.GatunException;
import io.gatun.internal.plan.KernelSpec;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The text that a driver compiles. */
public final class Sources {
    private Sources() {}

    public static String of(KernelSpec spec) {
        StringBuilder source = new StringBuilder(spec.source());
        for (String file : spec.files()) {
            try (InputStream text = Sources.class.getResourceAsStream("/io/gatun/kernels/" + file)) {
                if (text == null) {
                    throw new GatunException("the resource io/gatun/kernels/" + file + " is missing from the jar");
                }
                source.append(new String(text.readAllBytes(), UTF_8));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return source.toString();
    }
}
