package io.gatun.internal.program;

import static io.gatun.testing.Failures.assertFails;

import io.gatun.GatunException;
import io.gatun.internal.plan.KernelSpec;
import io.gatun.ops.KernelFiles;
import io.gatun.testing.KernelShape;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourcesTest {
    /** The faults are in a kernel's own file, after its includes, and in a file that an included one includes. */
    @ParameterizedTest
    @CsvSource({"elementwise/hypot.cl,PACK result;", "lib/walk.cl,index = outer;"})
    void aDriversMessageNamesTheRealFileAndLine(String file, String code) throws IOException {
        long line = 1
                + Files.readAllLines(KernelFiles.ROOT.resolve(file)).stream()
                        .takeWhile(text -> !text.contains(code))
                        .count();
        String source = Sources.of(new KernelSpec("elementwise/hypot.cl", "", "elementwise_hypot", ""));
        String broken = "#define IN f32\n#define OUT f32\n" + source.replace(code, "planted; " + code);
        assertFails(
                GatunException.class,
                () -> KernelShape.CPU.context().kernel(broken, "elementwise_hypot"),
                file + ":" + line + ":",
                "planted");
    }
}
