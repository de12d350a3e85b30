package io.gatun.spark;

import io.gatun.Device;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** What identifies an OpenCL GPU to Spark. A part that the driver does not tell is empty. */
record GpuAddress(String platform, String uuid, String pci) {
    static GpuAddress of(Device device) {
        return new GpuAddress(
                device.platform(), device.uuid().orElse(""), device.pciAddress().orElse(""));
    }

    /**
     * Returns the position in {@code gpus}, which are best first, of the one that a discovery script named.
     *
     * @param address a UUID, a PCI address, or a number as nvidia-smi gives it
     * @param someHidden whether OpenCL may see fewer GPUs than the script did, so that numbers cannot be trusted
     */
    static Optional<Integer> find(String address, List<GpuAddress> gpus, boolean someHidden) {
        // nvidia-smi puts "GPU-" before a UUID, and writes a PCI domain with eight digits.
        String name = address.strip().toLowerCase(Locale.ROOT).replaceFirst("^(gpu-|0000(?=\\w{4}:))", "");
        if (name.matches("[0-9]{1,4}")) {
            return someHidden ? Optional.empty() : numbered(Integer.parseInt(name), gpus);
        }
        return IntStream.range(0, gpus.size())
                .filter(i -> !name.isEmpty() && (name.equals(gpus.get(i).uuid) || name.equals(gpus.get(i).pci)))
                .boxed()
                .findFirst();
    }

    /** Numbers follow the PCI order of one vendor's GPUs, which OpenCL's own order need not. */
    private static Optional<Integer> numbered(int number, List<GpuAddress> gpus) {
        List<Integer> ordered = IntStream.range(0, gpus.size())
                .filter(i -> gpus.get(i).platform.equals(gpus.getFirst().platform))
                .boxed()
                .sorted(Comparator.comparing(i -> gpus.get(i).pci))
                .toList();
        boolean orderUnknown =
                ordered.size() > 1 && gpus.get(ordered.getFirst()).pci.isEmpty();
        return orderUnknown || number >= ordered.size() ? Optional.empty() : Optional.of(ordered.get(number));
    }
}
