package io.gatun.spark;

import io.gatun.Device;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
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
     * @param address a UUID, a PCI address, or a number as nvidia-smi or amd-smi gives it
     * @param variables the names of the environment's variables
     */
    static Optional<Integer> find(String address, List<GpuAddress> gpus, Set<String> variables) {
        // nvidia-smi puts "GPU-" before a UUID, and writes a PCI domain with eight digits.
        String name = address.strip().toLowerCase(Locale.ROOT).replaceFirst("^(gpu-|0000(?=\\w{4}:))", "");
        if (name.isEmpty() || gpus.isEmpty()) {
            return Optional.empty();
        }
        if (name.matches("[0-9]{1,4}")) {
            // A script's numbers count GPUs that these variables hide from OpenCL.
            boolean someHidden = gpus.getFirst().hidingVariables().stream().anyMatch(variables::contains);
            return someHidden ? Optional.empty() : numbered(Integer.parseInt(name), gpus);
        }
        List<Integer> named = positions(gpus, gpu -> gpu.isNamed(name));
        return named.size() == 1 ? Optional.of(named.getFirst()) : Optional.empty();
    }

    /** Numbers follow the PCI order of one vendor's GPUs, which OpenCL's own order need not. */
    private static Optional<Integer> numbered(int number, List<GpuAddress> gpus) {
        List<Integer> ordered = positions(gpus, gpu -> gpu.platform.equals(gpus.getFirst().platform)).stream()
                .sorted(Comparator.comparing(i -> gpus.get(i).pci))
                .toList();
        long places = ordered.stream()
                .map(i -> gpus.get(i).pci)
                .filter(pci -> !pci.isEmpty())
                .distinct()
                .count();
        boolean orderUnknown = ordered.size() > 1 && places < ordered.size();
        return orderUnknown || number >= ordered.size() ? Optional.empty() : Optional.of(ordered.get(number));
    }

    private static List<Integer> positions(List<GpuAddress> gpus, Predicate<GpuAddress> wanted) {
        return IntStream.range(0, gpus.size())
                .filter(i -> wanted.test(gpus.get(i)))
                .boxed()
                .toList();
    }

    /** AMD's driver does not tell the PCI domain, which then reads as 0000. */
    private boolean isNamed(String name) {
        return name.equals(uuid) || name.equals(pci) || (isAmd() && pci.equals(name.replaceFirst("^\\w{4}:", "0000:")));
    }

    /** AMD's OpenCL driver ignores HIP_VISIBLE_DEVICES and CUDA_VISIBLE_DEVICES, which are for HIP alone. */
    private List<String> hidingVariables() {
        return isAmd() ? List.of("ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL") : List.of("CUDA_VISIBLE_DEVICES");
    }

    private boolean isAmd() {
        return platform.startsWith("AMD");
    }
}
