package io.gatun.internal.driver;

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
                infos.getString(at + gatun_h.offsetof_gatun_device_info_name()),
                infos.getString(at + gatun_h.offsetof_gatun_device_info_platform()),
                infos.getString(at + gatun_h.offsetof_gatun_device_info_driver()),
                infos.getString(at + gatun_h.offsetof_gatun_device_info_pci_address()),
                infos.getString(at + gatun_h.offsetof_gatun_device_info_uuid()),
                infos.getLong(at + gatun_h.offsetof_gatun_device_info_features()),
                (int) infos.getLong(at + gatun_h.offsetof_gatun_device_info_compute_units()),
                (int) infos.getLong(at + gatun_h.offsetof_gatun_device_info_max_group_size()),
                infos.getLong(at + gatun_h.offsetof_gatun_device_info_local_bytes()),
                infos.getLong(at + gatun_h.offsetof_gatun_device_info_constant_bytes()),
                infos.getLong(at + gatun_h.offsetof_gatun_device_info_global_bytes()),
                infos.getLong(at + gatun_h.offsetof_gatun_device_info_max_buffer_bytes()),
                infos.getLong(at + gatun_h.offsetof_gatun_device_info_origin_alignment()),
                infos.getLong(at + gatun_h.offsetof_gatun_device_info_max_image_width()),
                infos.getLong(at + gatun_h.offsetof_gatun_device_info_max_image_height()));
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
