package io.gatun.benchmarks.measure;

import io.gatun.Device;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** A bare OpenCL context, through JOCL, on one of Gatun's devices. */
public final class Jocl implements AutoCloseable {
    private static final int MAX_IDS = 32;

    private final cl_device_id device;
    private final cl_context context;
    private final List<cl_command_queue> queues = new ArrayList<>();

    /** Gatun has loaded the drivers by now, so they have had no chance to take the JVM's signals. */
    public Jocl(Device wanted) {
        device = find(wanted.name());
        CL.setExceptionsEnabled(true);
        context = CL.clCreateContext(null, 1, new cl_device_id[] {device}, null, null, null);
    }

    public cl_context context() {
        return context;
    }

    @SuppressWarnings("deprecation") // Its successor needs OpenCL 2.0.
    public cl_command_queue newQueue() {
        queues.add(CL.clCreateCommandQueue(context, device, 0, null));
        return queues.getLast();
    }

    @Override
    public void close() {
        queues.forEach(CL::clReleaseCommandQueue);
        CL.clReleaseContext(context);
    }

    private static cl_device_id find(String wanted) {
        // A platform without devices reports an error.
        CL.setExceptionsEnabled(false);
        cl_platform_id[] platforms = new cl_platform_id[MAX_IDS];
        int[] platformCount = {0};
        CL.clGetPlatformIDs(MAX_IDS, platforms, platformCount);
        for (int p = 0; p < platformCount[0]; p++) {
            cl_device_id[] devices = new cl_device_id[MAX_IDS];
            int[] count = {0};
            CL.clGetDeviceIDs(platforms[p], CL.CL_DEVICE_TYPE_ALL, MAX_IDS, devices, count);
            for (int d = 0; d < count[0]; d++) {
                byte[] name = new byte[1024];
                CL.clGetDeviceInfo(devices[d], CL.CL_DEVICE_NAME, name.length, Pointer.to(name), null);
                if (new String(name, StandardCharsets.UTF_8).contains(wanted)) {
                    return devices[d];
                }
            }
        }
        throw new IllegalStateException("JOCL finds no device named " + wanted);
    }
}
