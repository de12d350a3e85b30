package io.gatun.internal.driver;

import io.gatun.GatunException;
import io.gatun.GatunException.Reason;
import io.gatun.bindings.gatun_h;
import io.gatun.bindings.loader.NativeLibrary;
import java.util.ArrayList;
import java.util.List;

/**
 * What the host layer found when it looked for devices.
 *
 * @param devices the best first: discrete GPUs, other GPUs, CPUs, the rest
 * @param diagnosis if there are none, the cause and the remedy
 * @param broken whether there are none although a driver is installed
 */
public record DeviceList(List<DeviceInfo> devices, String diagnosis, boolean broken) {
    private static final int MAX_DEVICES = 64;
    private static final int PREFERENCES = 4;

    public DeviceList {
        List<DeviceInfo> sorted = new ArrayList<>();
        for (int preference = 0; preference < PREFERENCES; preference++) {
            for (DeviceInfo device : devices) {
                if (preference(device) == preference) {
                    sorted.add(device);
                }
            }
        }
        devices = List.copyOf(sorted);
    }

    /** Loads every OpenCL driver. */
    public static DeviceList ofOpenCl() {
        return ofOpenCl(0);
    }

    /** Has every GPU, but loads no driver if all that are installed are known to be for CPUs. */
    static DeviceList ofGpuDrivers() {
        return ofOpenCl(gatun_h.GATUN_LIST_FOR_GPU());
    }

    private static DeviceList ofOpenCl(long flags) {
        boolean guarded = !"false".equals(System.getProperty("gatun.signalGuard"));
        return of(flags | (guarded ? 0 : gatun_h.GATUN_LIST_NO_SIGNAL_GUARD()), MAX_DEVICES, 0);
    }

    /** Loads no driver. */
    public static DeviceList ofBuiltIn() {
        return of(gatun_h.GATUN_LIST_BUILT_IN(), 1, gatun_h.GATUN_BUILT_IN_INDEX());
    }

    /** Returns the devices, or throws the diagnosis if there are none. */
    public List<DeviceInfo> require() {
        if (devices.isEmpty()) {
            throw new GatunException(Reason.NO_DEVICE, diagnosis);
        }
        return devices;
    }

    private static DeviceList of(long flags, int capacity, int firstIndex) {
        load();
        Block infos = new Block(capacity * gatun_h.sizeof_gatun_device_info());
        try (Call call = Call.borrow()) {
            int status =
                    gatun_h.gatun_devices_list(flags, infos.segment, capacity, call.out.segment, call.error.segment);
            if (status != gatun_h.GATUN_OK()) {
                return new DeviceList(List.of(), call.message(), status != gatun_h.GATUN_NO_DRIVER());
            }
            List<DeviceInfo> devices = new ArrayList<>();
            for (int i = 0; i < call.out.getLong(0); i++) {
                devices.add(DeviceInfo.read(infos, i * gatun_h.sizeof_gatun_device_info(), firstIndex + i));
            }
            return new DeviceList(devices, "", false);
        }
    }

    private static void load() {
        Warmup.LINKER.start();
        try {
            NativeLibrary.load();
        } catch (UnsatisfiedLinkError failure) {
            GatunException exception = new GatunException(Reason.NO_DEVICE, String.valueOf(failure.getMessage()));
            exception.initCause(failure);
            throw exception;
        }
        Warmup.ANY_DEVICE.start();
    }

    private static int preference(DeviceInfo device) {
        if (device.isGpu()) {
            return device.sharesHostMemory() ? 1 : 0;
        }
        return device.isCpu() ? 2 : 3;
    }
}
