package io.gatun.internal.driver;

import io.gatun.GatunException;
import io.gatun.GatunException.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/** Picks the first device that a setting allows, from the GPUs, then the built-in device, then OpenCL's others. */
public final class DeviceChoice {
    private static final AtomicInteger FALLBACKS = new AtomicInteger();

    private DeviceChoice() {}

    public static DeviceInfo fromSettings() {
        String wanted = System.getProperty("gatun.device", "");
        if (wanted.isBlank()) {
            wanted = Objects.requireNonNullElse(System.getenv("GATUN_DEVICE"), "");
        }
        String pattern = pattern(wanted);
        boolean mac = System.getProperty("os.name", "").startsWith("Mac");
        DeviceList builtIn = DeviceList.ofBuiltIn();
        boolean builtInRuns = !builtIn.devices().isEmpty();
        if (pattern.equals("builtin") || (builtInRuns && (pattern.equals("cpu") || (pattern.isEmpty() && mac)))) {
            return builtIn.require().getFirst();
        }
        return choose(
                wanted, builtInRuns && pattern.isEmpty() ? DeviceList.ofGpuDrivers() : DeviceList.ofOpenCl(), builtIn);
    }

    static DeviceInfo choose(String wanted, DeviceList openCl, DeviceList builtIn) {
        String pattern = pattern(wanted);
        List<DeviceInfo> devices = new ArrayList<>(openCl.devices());
        int gpus = 0;
        while (gpus < devices.size() && devices.get(gpus).isGpu()) {
            gpus++;
        }
        devices.addAll(gpus, builtIn.devices());
        for (DeviceInfo device : devices) {
            if (matches(device, pattern)) {
                if (openCl.broken() && FALLBACKS.getAndIncrement() == 0) {
                    System.getLogger("io.gatun")
                            .log(
                                    System.Logger.Level.WARNING,
                                    "Gatun is using its built-in CPU device, as the OpenCL driver that is installed"
                                            + " cannot be used. " + openCl.diagnosis());
                }
                return device;
            }
        }
        String causes = (openCl.diagnosis() + " " + builtIn.diagnosis()).strip();
        if (devices.isEmpty()) {
            throw new GatunException(Reason.NO_DEVICE, causes);
        }
        throw new GatunException(
                Reason.NO_DEVICE,
                "no device matches \"" + wanted + "\" (from gatun.device or GATUN_DEVICE); expected gpu, cpu, builtin,"
                        + " opencl, or part of one of " + devices + (causes.isEmpty() ? "" : ". " + causes));
    }

    private static String pattern(String wanted) {
        return wanted.strip().toLowerCase(Locale.ROOT);
    }

    private static boolean matches(DeviceInfo device, String pattern) {
        return switch (pattern) {
            case "gpu" -> device.isGpu();
            case "cpu" -> device.isCpu();
            case "opencl" -> !device.isBuiltIn();
            default -> device.toString().toLowerCase(Locale.ROOT).contains(pattern);
        };
    }
}
