package io.gatun.benchmarks.measure;

import io.gatun.Device;

/** Tells apart the devices that the benchmarks treat differently. */
public final class Devices {
    public static final String POCL = "Portable Computing Language";

    private Devices() {}

    public static boolean isBuiltIn(Device device) {
        return Device.builtIn().equals(device);
    }

    public static boolean isPocl(Device device) {
        return !device.isGpu() && device.platform().equals(POCL);
    }
}
