package io.gatun.internal.runtime;

import io.gatun.internal.driver.DeviceInfo;
import io.gatun.internal.plan.Limits;

/**
 * How a context runs: the device's facts, as system properties amend them when it opens. {@code gatun.shape},
 * {@code gatun.transfers} and {@code gatun.fp64} let tests run every path on whatever device they have.
 *
 * @param zeroCopy whether kernels work on host memory directly, rather than on copies staged through pinned memory
 */
public record Settings(Limits limits, boolean zeroCopy, boolean profile, long memoryBudget) {
    public static Settings of(DeviceInfo device) {
        String shape = System.getProperty("gatun.shape", "");
        if (!shape.isEmpty() && !shape.equals("gpu") && !shape.equals("cpu")) {
            throw new IllegalArgumentException("gatun.shape is \"" + shape + "\"; expected gpu or cpu");
        }
        Limits limits = new Limits(
                shape.isEmpty() ? !device.isCpu() : shape.equals("gpu"),
                device.computeUnits(),
                device.maxGroupSize(),
                device.localBytes(),
                device.hasFp64() && !"false".equals(System.getProperty("gatun.fp64")));
        return new Settings(
                limits,
                device.sharesHostMemory() && !"staged".equals(System.getProperty("gatun.transfers")),
                Boolean.getBoolean("gatun.profile"),
                memoryBudget(device));
    }

    private static long memoryBudget(DeviceInfo device) {
        String budget = System.getProperty("gatun.memoryBudget");
        if (budget == null) {
            // Memory that is shared with the host must also hold the JVM.
            return device.globalBytes() / 100 * (device.sharesHostMemory() ? 75 : 90);
        }
        if (!budget.matches("[1-9][0-9]{0,17}")) {
            throw new IllegalArgumentException(
                    "gatun.memoryBudget is \"" + budget + "\"; expected a positive number of bytes, in digits");
        }
        return Long.parseLong(budget);
    }
}
