package io.gatun.process;

import static io.gatun.process.ChildJvm.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gatun.Context;
import io.gatun.Device;
import io.gatun.GatunException;
import io.gatun.Tensor;
import io.gatun.ops.Axes;
import io.gatun.ops.Ops;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code Context.open()} does where OpenCL is missing or broken. */
class FallbackTest {
    private static final String BUILT_IN = "length 5.0 on Built-in CPU";

    @TempDir
    Path folder;

    /** Opens two contexts, then says whether the process has loaded any OpenCL. */
    static final class Program {
        public static void main(String[] arguments) throws IOException {
            for (int i = 0; i < 2; i++) {
                try (Context context = Context.open()) {
                    Tensor length = Ops.length(context.tensor(new float[] {3, 4}, 2), Axes.all());
                    System.out.println("length " + length.toFloatArray()[0] + " on "
                            + context.device().name());
                } catch (GatunException failure) {
                    System.out.println(failure.reason() + ": " + failure.getMessage());
                }
            }
            System.out.println(
                    "OpenCL " + Files.readString(Path.of("/proc/self/maps")).contains("libOpenCL"));
        }
    }

    @Test
    void theSettingLoadsNoDriver() throws Exception {
        String output = new ChildJvm(folder)
                .environment("GATUN_DEVICE", "builtin")
                .property("gatun.device", "")
                .run(Program.class);
        assertEquals(List.of(BUILT_IN, BUILT_IN, "OpenCL false"), output.lines().toList());
    }

    @Test
    void aDriverForTheCpuIsNotLoadedUnlessItIsAskedFor() throws Exception {
        Files.writeString(folder.resolve("pocl.icd"), "libpocl.so.2\n");
        Files.createFile(folder.resolve("libnvidia-opencl.so.1"));
        for (String device : List.of("", "cpu")) {
            String output = withOwnVendors(device)
                    .environment("LD_LIBRARY_PATH", folder)
                    .run(Program.class);
            assertEquals(
                    List.of(BUILT_IN, BUILT_IN, "OpenCL false"), output.lines().toList());
        }
        String output = new ChildJvm(folder).property("gatun.device", "opencl").run(Program.class);
        assertContains(output, "length 5.0 on " + Device.all().getFirst().name(), "OpenCL true");
    }

    @Test
    void aGpuDriverThatIsNotRegisteredIsLoggedEvenBesidePocl() throws Exception {
        Files.writeString(folder.resolve("pocl.icd"), "libpocl.so.2\n");
        Files.copy(
                Path.of(System.getProperty("gatun.nativeBuild"), "libgatun_shim.so"),
                folder.resolve("libnvidia-opencl.so.1"));
        String output =
                withOwnVendors("").environment("LD_LIBRARY_PATH", folder).run(Program.class);
        assertContains(output, "WARNING", "libnvidia-opencl.so.1 is installed, but no .icd file", BUILT_IN);
    }

    @Test
    void withNoDriverTheFallbackIsSilent() throws Exception {
        // The dynamic linker stops at the first file of a name, even one that it cannot load.
        for (String name : List.of(
                "libOpenCL.so.1", "libnvidia-opencl.so.1", "libamdocl64.so", "libintelocl.so", "libpocl.so.2")) {
            Files.createFile(folder.resolve(name));
        }
        String output =
                withOwnVendors("").environment("LD_LIBRARY_PATH", folder).run(Program.class);
        assertEquals(List.of(BUILT_IN, BUILT_IN, "OpenCL false"), output.lines().toList());
    }

    @Test
    void anUnusableDriverIsLoggedOnceAndThrownIfAGpuIsAskedFor() throws Exception {
        Files.writeString(folder.resolve("gone.icd"), "libgone.so\n");
        String output = withOwnVendors("").run(Program.class);
        assertEquals(
                1,
                output.lines()
                        .filter(line -> line.contains("libgone.so does not load"))
                        .count(),
                output);
        assertEquals(2, output.lines().filter(BUILT_IN::equals).count(), output);
        assertContains(withOwnVendors("gpu").run(Program.class), "NO_DEVICE: ", "libgone.so does not load");
    }

    private ChildJvm withOwnVendors(String device) throws IOException {
        return new ChildJvm(folder)
                .without("OCL_ICD_FILENAMES", "GATUN_DEVICE")
                .environment("OCL_ICD_VENDORS", folder + "/")
                .property("gatun.device", device);
    }
}
