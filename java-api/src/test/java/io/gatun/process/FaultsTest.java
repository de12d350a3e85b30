package io.gatun.process;

import static io.gatun.process.ChildJvm.assertContains;

import io.gatun.Device;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FaultsTest {
    @TempDir
    Path folder;

    @Test
    void failuresAreReportedAndSurvived() throws Exception {
        assertContains(
                run(false),
                "clCreateContext",
                "clBuildProgram",
                "clGetKernelArgInfo",
                // On PoCL 7, a kernel gets a copy of a view.
                Device.preferred().driver().contains("PoCL 7.") ? "clEnqueueCopyBuffer" : "clCreateSubBuffer",
                "clEnqueueNDRangeKernel",
                "clWaitForEvents");
    }

    @Test
    void failuresAreReportedAndSurvivedOnADiscreteGpu() throws Exception {
        assertContains(run(true), "clEnqueueMigrateMemObjects", "clEnqueueWriteBuffer", "clEnqueueReadBuffer");
    }

    private String run(boolean discrete) throws Exception {
        ChildJvm jvm = new ChildJvm(folder).withShim();
        if (discrete) {
            jvm.property("gatun.device", "gpu");
        }
        return jvm.run(FaultsProgram.class, String.valueOf(discrete));
    }
}
