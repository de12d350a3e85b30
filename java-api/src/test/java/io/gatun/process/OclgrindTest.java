package io.gatun.process;

import static io.gatun.process.ChildJvm.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gatun.ops.EveryKernelProgram;
import io.gatun.ops.KernelFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Oclgrind exits with 0 whatever it finds, so these tests read its log. */
@Tag("oclgrind")
class OclgrindTest {
    /** The JPEG kernels need files, and so are simulated in gatun-imageio's tests. */
    private static final Pattern KERNEL = Pattern.compile("\\bKERNEL\\s+(?!jpeg_)(\\w+)\\(");

    @TempDir
    Path folder;

    @Test
    void everyKernelIsCleanInBothShapes() throws Exception {
        String output = "";
        for (String shape : List.of("cpu", "gpu")) {
            output += simulate(shape);
            assertEquals("", log(shape));
        }
        assertContains(output, "Oclgrind");
        int kernels = 0;
        for (Matcher kernel = KERNEL.matcher(KernelFiles.text()); kernel.find(); kernels++) {
            assertContains(output, kernel.group(1));
        }
        assertTrue(kernels >= 20, kernels + " kernels were found in the sources");
    }

    @Test
    void aPlantedOverrunAndRaceAreCaught() throws Exception {
        simulate("planted");
        assertContains(log("planted"), "Invalid write", "overrun", "data race");
    }

    private String simulate(String what) throws IOException, InterruptedException {
        return new ChildJvm(folder)
                .through("oclgrind", "--data-races", "--check-api", "--max-errors", "5", "--log", what + ".log")
                .property("gatun.device", "oclgrind")
                .run(EveryKernelProgram.class, what);
    }

    private String log(String what) throws IOException {
        return Files.readString(folder.resolve(what + ".log"));
    }
}
