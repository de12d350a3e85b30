package io.gatun.internal.runtime;

import io.gatun.internal.driver.DeviceInfo;
import io.gatun.internal.driver.DeviceList;
import io.gatun.internal.driver.Host;
import io.gatun.internal.plan.Limits;
import java.io.File;
import java.util.List;
import java.util.Locale;

/**
 * How a context runs: the device's facts, as system properties amend them when it opens. {@code gatun.shape},
 * {@code gatun.transfers}, {@code gatun.decode} and {@code gatun.fp64} let tests run every path on whatever device they have.
 *
 * @param threads the most that one call may use on the host
 * @param hostBudget what work on the host may take, where the memory budget is of a GPU's own memory
 * @param zeroCopy whether kernels work on host memory directly, rather than on copies staged through pinned memory
 */
public record Settings(
        Limits limits,
        int threads,
        boolean zeroCopy,
        boolean profile,
        long memoryBudget,
        long hostBudget,
        DeviceDecoding.Mode decoding) {
    public static final int MAX_THREADS = 1024;

    /** What a process needs beside its heap and its tensors; a driver brings a compiler. */
    private static final long JVM_BYTES = 128 << 20;

    private static final long DRIVER_BYTES = 256 << 20;

    /** The property {@code gatun.threads}, or else the number of cores. */
    public static int defaultThreads() {
        int cores = Math.min(Host.CORES, MAX_THREADS);
        return (int) number("gatun.threads", "threads", MAX_THREADS, cores);
    }

    public static Settings of(DeviceInfo device, int threads) {
        String shape = System.getProperty("gatun.shape", "");
        if (!shape.isEmpty() && !shape.equals("cpu") && (!shape.equals("gpu") || device.isBuiltIn())) {
            throw new IllegalArgumentException(
                    "gatun.shape is \"" + shape + "\"; expected cpu, or on an OpenCL device gpu");
        }
        // Mesa's CPU device imitates a GPU, and its compiler aborts on some kernels of the CPU shape.
        boolean cooperative = !device.isCpu() || device.platform().equals("rusticl");
        Limits limits = new Limits(
                shape.isEmpty() ? cooperative : shape.equals("gpu"),
                device.isBuiltIn() ? threads : device.computeUnits(),
                device.maxGroupSize(),
                device.localBytes(),
                device.hasFp64() && !"false".equals(System.getProperty("gatun.fp64")));
        long limit = ContainerLimit.bytes(new File("/"));
        long heap = Runtime.getRuntime().maxMemory();
        return new Settings(
                limits,
                threads,
                device.sharesHostMemory() && !"staged".equals(System.getProperty("gatun.transfers")),
                Boolean.getBoolean("gatun.profile"),
                number("gatun.memoryBudget", "bytes", Long.MAX_VALUE, defaultBudget(device, limit, heap)),
                device.sharesHostMemory() ? Long.MAX_VALUE : hostBudget(limit, heap),
                decoding(device, shape, limits));
    }

    private static DeviceDecoding.Mode decoding(DeviceInfo device, String shape, Limits limits) {
        String usual = shape.equals("gpu") ? "device" : device.sharesHostMemory() ? "host" : "faster";
        String mode = System.getProperty("gatun.decode", usual);
        if (!List.of("host", "faster", "device").contains(mode)) {
            throw new IllegalArgumentException("gatun.decode is \"" + mode + "\"; expected host, faster or device");
        }
        return limits.cooperative()
                ? DeviceDecoding.Mode.valueOf(mode.toUpperCase(Locale.ROOT))
                : DeviceDecoding.Mode.HOST;
    }

    private static long hostBudget(long limit, long heap) {
        List<DeviceInfo> host = DeviceList.ofBuiltIn().devices();
        return host.isEmpty() ? limit : defaultBudget(host.getFirst(), limit, heap);
    }

    static long defaultBudget(DeviceInfo device, long limit, long heap) {
        if (!device.sharesHostMemory()) {
            return device.globalBytes() / 100 * 90;
        }
        // The host's memory must also hold the JVM, and a container is killed at its limit without an error.
        long others = Math.min(heap, device.globalBytes()) + JVM_BYTES + (device.isBuiltIn() ? 0 : DRIVER_BYTES);
        return Math.min(device.globalBytes() / 100 * 75, Math.max((limit - others) / 4 * 3, limit / 8));
    }

    private static long number(String property, String unit, long most, long otherwise) {
        String text = System.getProperty(property);
        if (text == null) {
            return otherwise;
        }
        if (!text.matches("[1-9][0-9]{0,17}") || Long.parseLong(text) > most) {
            throw new IllegalArgumentException(property + " is \"" + text + "\"; expected a positive number of " + unit
                    + ", in digits" + (most == Long.MAX_VALUE ? "" : ", up to " + most));
        }
        return Long.parseLong(text);
    }
}
