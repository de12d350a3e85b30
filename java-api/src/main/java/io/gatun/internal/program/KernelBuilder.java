package io.gatun.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gatun.GatunException;
import io.gatun.internal.driver.DeviceInfo;
import io.gatun.internal.driver.Host;
import io.gatun.internal.driver.Kernel;
import io.gatun.internal.plan.KernelSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds kernels, from the disk cache where it can. Several threads may build at once. */
public final class KernelBuilder {
    private final Host host;
    private final DeviceInfo device;

    /** Null on the built-in device, whose kernels were compiled with Gatun. */
    private final @Nullable DiskCache disk;

    public KernelBuilder(Host host, DeviceInfo device) {
        this.host = host;
        this.device = device;
        disk = host.builtIn ? null : DiskCache.fromProperties();
    }

    Kernel build(KernelSpec spec) {
        if (disk == null) {
            return Kernel.build(host, spec.name(), spec.options(), new byte[0], false);
        }
        String options = options(spec, device);
        String source = Sources.of(spec);
        // The key cannot see a change in an included file.
        boolean cached = disk.isOn() && !(spec.isUsers() && source.contains("include"));
        String key = cached ? key(spec.name(), options, source) : "";

        DiskCache.Entry entry = cached ? disk.read(key) : null;
        if (entry != null) {
            try {
                Kernel kernel = Kernel.build(host, spec.name(), options, entry.binary(), true);
                kernel.parameters = entry.parameters();
                return kernel;
            } catch (GatunException | IllegalArgumentException stale) {
                // The source gives a new binary, or a better message.
            }
        }
        Kernel kernel = Kernel.build(host, spec.name(), options, source.getBytes(UTF_8), false);
        try {
            kernel.parameters = spec.isUsers() ? kernel.readParameters() : List.of();
            byte[] binary = cached ? kernel.binary() : null;
            if (binary != null) {
                disk.write(key, new DiskCache.Entry(binary, kernel.parameters));
            }
            return kernel;
        } catch (RuntimeException failure) {
            kernel.release();
            throw failure;
        }
    }

    private String key(String name, String options, String source) {
        String binaryKey = Long.toString(host.binaryKey());
        return String.join("\0", device.platform(), device.name(), device.driver(), binaryKey, name, options, source);
    }

    /** The compiler's options for a kernel on a device. */
    public static String options(KernelSpec spec, DeviceInfo device) {
        boolean exact = !spec.isUsers() && device.hasExactDivideSqrt();
        // PoCL prints a count of warnings to the process's standard error.
        return spec.options() + " -w" + (exact ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    }
}
