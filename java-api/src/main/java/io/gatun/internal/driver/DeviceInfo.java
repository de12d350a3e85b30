package io.gatun.internal.driver;

import io.gatun.bindings.gatun_device_info;
import io.gatun.bindings.gatun_h;

/** What the driver says of a device; {@code index} is its place in the host layer's list. */
public record DeviceInfo(
        int index,
        String name,
        String platform,
        String driver,
        String pciAddress,
        String uuid,
        long features,
        int computeUnits,
        int maxGroupSize,
        long localBytes,
        long constantBytes,
        long globalBytes,
        long maxBufferBytes,
        long originAlignment,
        long maxImageWidth,
        long maxImageHeight) {
    static DeviceInfo read(Block infos, long at, int index) {
        return new DeviceInfo(
                index,
                infos.getString(at + gatun_device_info.name$offset()),
                infos.getString(at + gatun_device_info.platform$offset()),
                infos.getString(at + gatun_device_info.driver$offset()),
                infos.getString(at + gatun_device_info.pci_address$offset()),
                infos.getString(at + gatun_device_info.uuid$offset()),
                infos.getLong(at + gatun_device_info.features$offset()),
                (int) infos.getLong(at + gatun_device_info.compute_units$offset()),
                (int) infos.getLong(at + gatun_device_info.max_group_size$offset()),
                infos.getLong(at + gatun_device_info.local_bytes$offset()),
                infos.getLong(at + gatun_device_info.constant_bytes$offset()),
                infos.getLong(at + gatun_device_info.global_bytes$offset()),
                infos.getLong(at + gatun_device_info.max_buffer_bytes$offset()),
                infos.getLong(at + gatun_device_info.origin_alignment$offset()),
                infos.getLong(at + gatun_device_info.max_image_width$offset()),
                infos.getLong(at + gatun_device_info.max_image_height$offset()));
    }

    public boolean isGpu() {
        return has(gatun_h.GATUN_DEVICE_GPU());
    }

    public boolean isCpu() {
        return has(gatun_h.GATUN_DEVICE_CPU());
    }

    public boolean isBuiltIn() {
        return has(gatun_h.GATUN_DEVICE_BUILT_IN());
    }

    public boolean sharesHostMemory() {
        return has(gatun_h.GATUN_DEVICE_SHARES_HOST_MEMORY());
    }

    public boolean hasFp64() {
        return has(gatun_h.GATUN_DEVICE_FP64());
    }

    public boolean hasImages() {
        return has(gatun_h.GATUN_DEVICE_IMAGES());
    }

    public boolean hasExactDivideSqrt() {
        return has(gatun_h.GATUN_DEVICE_EXACT_DIVIDE_SQRT());
    }

    private boolean has(int feature) {
        return (features & feature) != 0;
    }

    @Override
    public String toString() {
        return name + " (" + platform + ")";
    }
}
