package io.gatun;

import io.gatun.internal.driver.DeviceChoice;
import io.gatun.internal.driver.DeviceInfo;
import io.gatun.internal.driver.DeviceList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A device on which a {@link Context} can be opened: the built-in one, or one that an OpenCL driver offers. */
public final class Device {
    final DeviceInfo info;

    private Device(DeviceInfo info) {
        this.info = info;
    }

    /**
     * Lists the OpenCL devices of every platform: discrete GPUs first, then other GPUs, then CPUs. The {@linkplain
     * #builtIn() built-in device} is not among them.
     *
     * @return at least one device
     * @throws GatunException if there is none; the message names the cause and the remedy
     */
    public static List<Device> all() {
        List<Device> devices = new ArrayList<>();
        for (DeviceInfo info : DeviceList.ofOpenCl().require()) {
            devices.add(new Device(info));
        }
        return List.copyOf(devices);
    }

    /**
     * Returns the CPU device that is part of Gatun, without loading any driver. Every operator on tensors runs on it,
     * and has finished when its call returns. {@link DeviceImage} and {@link Context#kernel} need OpenCL instead.
     *
     * @return the device
     * @throws GatunException on an x86-64 CPU without AVX2
     */
    public static Device builtIn() {
        return new Device(DeviceList.ofBuiltIn().require().getFirst());
    }

    /**
     * Returns the device that {@link Context#open()} uses: a discrete GPU, or else any GPU, or else {@link #builtIn()}.
     * An OpenCL driver for the CPU is taken only where the built-in device cannot run, and macOS gets the built-in device.
     *
     * <p>The property {@code gatun.device}, or else the variable {@code GATUN_DEVICE}, narrows the choice. It is {@code
     * gpu}, {@code cpu}, {@code builtin}, {@code opencl} for the first of {@link #all()}, or part of a device's or
     * platform's name, in any case.
     *
     * @return the device
     * @throws GatunException if none matches
     */
    public static Device preferred() {
        return new Device(DeviceChoice.fromSettings());
    }

    /** {@return the device's name} */
    public String name() {
        return info.name();
    }

    /** {@return the name of the device's OpenCL platform, or {@code Gatun} for the built-in device} */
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
        return info.toString();
    }
}
