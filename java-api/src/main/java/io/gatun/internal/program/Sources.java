package io.gatun.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gatun.GatunException;
import io.gatun.internal.plan.KernelSpec;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;

/**
 * The text that a driver compiles. A driver cannot read the jar, so each {@code #include} is replaced by its file, with
 * {@code #line} marks that make messages name the real place. A file is included once, even from under an {@code #if}.
 */
public final class Sources {
    private static final String INCLUDE = "#include \"";

    private Sources() {}

    public static String of(KernelSpec spec) {
        if (spec.isUsers()) {
            return spec.source();
        }
        StringBuilder source = new StringBuilder();
        append(spec.file(), new HashSet<>(), source);
        return source.toString();
    }

    private static void append(String file, Set<String> included, StringBuilder source) {
        if (!included.add(file)) {
            return;
        }
        mark(file, 1, source);
        int number = 1;
        for (String line : read(file).split("\n", -1)) {
            number++;
            if (line.startsWith(INCLUDE)) {
                append(line.substring(INCLUDE.length(), line.indexOf('"', INCLUDE.length())), included, source);
                mark(file, number, source);
            } else {
                source.append(line.startsWith("#pragma once") ? "" : line).append('\n');
            }
        }
    }

    private static void mark(String file, int line, StringBuilder source) {
        source.append("#line ").append(line).append(" \"").append(file).append("\"\n");
    }

    private static String read(String file) {
        try (InputStream text = Sources.class.getResourceAsStream("/io/gatun/kernels/" + file)) {
            if (text == null) {
                throw new GatunException(
                        GatunException.Reason.OTHER,
                        "the resource io/gatun/kernels/" + file + " is missing from the jar");
            }
            return new String(text.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
