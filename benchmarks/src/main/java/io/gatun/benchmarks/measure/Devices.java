package io.gatun.benchmarks.measure;

import io.gatun.Device;

/** Tells apart the devices that the benchmarks treat differently. */
public final class Devices {
    public static final String POCL = "Portable Computing Language";

    private Devices() {}

    public static boolean isBuiltIn(Device device) {
        return device.platform().equals("Gatun");
    }

    public static boolean isPocl(Device device) {
        return !device.isGpu() && device.platform().equals(POCL);
    }
}
