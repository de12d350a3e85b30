package io.gatun;

import io.gatun.internal.driver.DeviceInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An OpenCL device, on which a {@link Context} can be opened. */
public final class Device {
    private static final int PREFERENCES = 4;

    final DeviceInfo info;

    Device(DeviceInfo info) {
        this.info = info;
    }

    /**
     * Lists the devices of every platform: discrete GPUs first, then other GPUs, then CPUs.
     *
     * @return at least one device
     * @throws GatunException if there is none; the message names the cause and the remedy
     */
    public static List<Device> all() {
        return bestFirst(DeviceInfo.list());
    }

    /**
     * Returns the device that {@link Context#open()} uses. It is the first of {@link #all()} that matches the property
     * {@code gatun.device}, or else the variable {@code GATUN_DEVICE}: {@code gpu}, {@code cpu}, or part of a device's
     * or platform's name, in any case. Where neither is set, every device matches.
     *
     * @return the device
     * @throws GatunException if none matches
     */
    public static Device preferred() {
        String wanted = System.getProperty("gatun.device", "");
        return choose(all(), wanted.isBlank() ? System.getenv("GATUN_DEVICE") : wanted);
    }

    static List<Device> bestFirst(List<DeviceInfo> infos) {
        List<Device> devices = new ArrayList<>();
        for (int preference = 0; preference < PREFERENCES; preference++) {
            for (DeviceInfo info : infos) {
                if (preference(info) == preference) {
                    devices.add(new Device(info));
                }
            }
        }
        return List.copyOf(devices);
    }

    static Device choose(List<Device> devices, @Nullable String wanted) {
        String pattern = wanted == null ? "" : wanted.strip().toLowerCase(Locale.ROOT);
        for (Device device : devices) {
            if (device.matches(pattern)) {
                return device;
            }
        }
        throw new GatunException(GatunException.Reason.NO_DEVICE, "no OpenCL device matches \"" + wanted + "\" (from gatun.device or GATUN_DEVICE);"
                + " expected gpu, cpu, or part of one of " + devices);
    }

    private static int preference(DeviceInfo info) {
        if (info.isGpu()) {
            return info.sharesHostMemory() ? 1 : 0;
        }
        return info.isCpu() ? 2 : 3;
    }

    private boolean matches(String pattern) {
        return switch (pattern) {
            case "gpu" -> info.isGpu();
            case "cpu" -> info.isCpu();
            default -> toString().toLowerCase(Locale.ROOT).contains(pattern);
        };
    }

    /** {@return the device's name} */
    public String name() {
        return info.name();
    }

    /** {@return the name of the device's OpenCL platform} */
    public String platform() {
        return info.platform();
    }

    /** {@return the versions of the platform and the driver} */
    public String driver() {
        return info.driver();
    }

    /** {@return whether the device is a GPU} */
    public boolean isGpu() {
        return info.isGpu();
    }

    /** {@return whether the device works on the host's memory, so that mapping and wrapping copy nothing} */
    public boolean sharesHostMemory() {
        return info.sharesHostMemory();
    }

    /** {@return whether operators can compute with {@link DType#F64}} */
    public boolean supportsF64() {
        return info.hasFp64();
    }

    /** {@return whether the device can hold a {@link DeviceImage}} */
    public boolean supportsImages() {
        return info.hasImages();
    }

    /** {@return the size of the device's memory in bytes} */
    public long memoryBytes() {
        return info.globalBytes();
    }

    /** {@return the device's PCI address, such as {@code 0000:3b:00.0}, if the driver tells it} */
    public Optional<String> pciAddress() {
        return info.pciAddress().isEmpty() ? Optional.empty() : Optional.of(info.pciAddress());
    }

    /** {@return the device's UUID, in lower-case hexadecimal digits with dashes, if the driver tells it} */
    public Optional<String> uuid() {
        return info.uuid().isEmpty() ? Optional.empty() : Optional.of(info.uuid());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Device that && info.index() == that.info.index();
    }

    @Override
    public int hashCode() {
        return info.index();
    }

    @Override
    public String toString() {
        return name() + " (" + platform() + ")";
    }
}
