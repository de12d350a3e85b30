package io.gatun.process;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gatun.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Has 32 contexts ask for a user's kernel and an operator's: half at once, and half when the binaries are on disk. */
final class ManyContextsProgram {
    private static final int CONTEXTS = 32;

    private ManyContextsProgram() {}

    public static void main(String[] arguments) throws IOException {
        List<Context> contexts = Stream.generate(Context::open).limit(CONTEXTS).toList();
        Shim.failCall("clCreateProgramWithSource", Files.exists(cache()) ? 1 : 0);
        System.out.println(Files.exists(cache()) ? "from binaries" : "from source");
        contexts.stream()
                .limit(CONTEXTS / 2)
                .map(context -> CompletableFuture.runAsync(() -> compute(context), Thread.ofPlatform()::start))
                .toList()
                .forEach(CompletableFuture::join);
        contexts.forEach(ManyContextsProgram::compute);

        int expected = 2 * (contexts.getFirst().device().driver().matches(".* PoCL [1-6]\\..*") ? 4 : 1);
        assertEquals(expected, Shim.builds(), "builds");
        try (Stream<Path> files = Files.walk(cache())) {
            assertEquals(expected, files.filter(Files::isRegularFile).count(), "binaries");
        }
        contexts.forEach(Context::close);
        assertEquals(0, Shim.liveReferences(), "OpenCL objects outlived the contexts");
    }

    private static void compute(Context context) {
        AddKernel.runAndCheck(context);
        StallsProgram.warmCall(context);
    }

    private static Path cache() {
        return Path.of(System.getProperty("gatun.cache"));
    }
}
