package io.gatun.examples;

import io.gatun.Device;
import io.gatun.GatunException;

/** Lists the devices, best first, and says why if none is an OpenCL device. */
public final class Devices {
    private Devices() {}

    public static void main(String[] arguments) {
        try {
            printOpenClDevices();
            System.out.println(describe(Device.builtIn()));
            System.out.println("Context.open() takes: " + Device.preferred().name());
        } catch (GatunException | IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static void printOpenClDevices() {
        try {
            Device.all().forEach(device -> System.out.println(describe(device)));
        } catch (GatunException e) {
            System.out.println("There is no OpenCL device.\n"
                    + String.valueOf(e.getMessage()).indent(2));
        }
    }

    private static String describe(Device device) {
        return """
                %s
                  kind      %s, %s
                  platform  %s
                  driver    %s
                  memory    %.1f GiB
                  f64       %s
                  images    %s
                """.formatted(
                                device.name(),
                                device.isGpu() ? "GPU" : "CPU",
                                device.sharesHostMemory() ? "sharing the host's memory" : "with memory of its own",
                                device.platform(),
                                device.driver(),
                                device.memoryBytes() / (double) (1L << 30),
                                device.supportsF64() ? "yes" : "no",
                                device.supportsImages() ? "yes" : "no")
                + device.pciAddress().map("  PCI       %s\n"::formatted).orElse("");
    }
}
